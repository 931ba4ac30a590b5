-- Of some tests ($2) and their subtests, those whose latest result in a lane's runs ($1, oldest first) is neither a pass
-- nor a failure.
with window_runs as (
    select unnest($1::varchar[]) as run_id, generate_subscripts($1::varchar[], 1) as place
)
select test, subtest, arg_max(status, place) as status
from test_summaries join window_runs using (run_id)
where test in (select unnest($2::varchar[]))
group by test, subtest
having arg_max(passes + failures, place) = 0
