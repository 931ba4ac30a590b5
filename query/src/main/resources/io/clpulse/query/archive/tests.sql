-- The tests of a run ($3), by $4, the statuses worst first. $5: words in its name or messages. $6: the status of any
-- of its executions. $7: test or subtest. $8: only flaky ones.
with page as materialized (
    select test, subtest, status, executions, failures, flaky, median_duration_ns, left(message, 1000) as message
    from test_summaries as summary
    where run_id = $3
        and has_words(
            concat_ws(' ', test, subtest, message, array_to_string([cause.message for cause in causes], ' ')), $5::varchar)
        and ($6::varchar is null or status = $6::varchar or (executions > 1 and exists (
            select 1 from verdicts
            where run_id = $3 and status = $6::varchar and test = summary.test and subtest is not distinct from summary.subtest)))
        and ($7::varchar is null or (subtest is null) = ($7::varchar = 'test'))
        and (flaky or not $8::boolean)
    order by list_position($4::varchar[], status), test, subtest nulls first
    limit $1 offset $2
), unpassed as (
    select test, subtest, median(duration_ns)::bigint as duration_ns
    from verdicts
    where run_id = $3 and status <> 'pass' and test in (select test from page where median_duration_ns is null)
    group by all
)
select page.*, coalesce(median_duration_ns, duration_ns) as duration_ns
from page left join unpassed on page.test = unpassed.test and page.subtest is not distinct from unpassed.subtest
order by list_position($4::varchar[], status), page.test, page.subtest nulls first
