-- The suites that have a test ($1).
select distinct coalesce(suite, 'unknown') as suite
from run_versions
where ending is not null and run_id in (select run_id from test_summaries where test = $1)
order by suite
