-- The tests of a run ($3), by $4, the statuses worst first. $5: a text in its name or message. $6: the status of any
-- of its executions. $7: test or subtest. $8: only flaky ones.
select test, subtest, status, executions, failures, flaky, median_duration_ns, left(message, 1000) as message
from test_summaries as summary
where run_id = $3
    and ($5::varchar is null or contains(lower(concat_ws(chr(10), test, subtest, message)), lower($5::varchar)))
    and ($6::varchar is null or status = $6::varchar or (executions > 1 and exists (
        select 1 from verdicts
        where run_id = $3 and status = $6::varchar and test = summary.test and subtest is not distinct from summary.subtest)))
    and ($7::varchar is null or (subtest is null) = ($7::varchar = 'test'))
    and (flaky or not $8::boolean)
order by list_position($4::varchar[], status), test, subtest nulls first
limit $1 offset $2
