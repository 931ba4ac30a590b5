-- How some tests ($2) and their subtests failed, each in the run beside it ($1).
select run_id, test, subtest, status, failed_iterations, left(message, 1000) as message, location
from test_summaries
semi join (select unnest($1::varchar[]) as run_id, unnest($2::varchar[]) as test) using (run_id, test)
where failures > 0
