-- If a run ($1) repeats a test: how many tests have a verdict of each status, and with no status how many there are.
select status, count(distinct test) as tests
from verdicts
where run_id = $1 and subtest is null
group by rollup (status)
