-- The API errors of a run ($3), those of tests that failed first. $4 test, $5 subtest, $6 iteration. $7: the statuses
-- that fail.
select test, api_call, error, error_name, least(sum(count), 1e15)::bigint as count, count(*) over () as matching
from api_errors
where run_id = $3
    and ($4::varchar is null or test = $4::varchar)
    and ($5::varchar is null or subtest = $5::varchar)
    and ($6::bigint is null or iteration = $6::bigint)
group by test, api_call, error, error_name
order by
    (test in (select test from verdicts where run_id = $3 and list_contains($7::varchar[], status))) is not true,
    min(seq)
limit $1 offset $2
