-- The history of some tests ($2) and their subtests over a lane's runs ($1, oldest first), if they ever failed there.
with window_runs as (
    select unnest($1::varchar[]) as run_id, generate_subscripts($1::varchar[], 1) as place
)
select test, subtest, flatten(list_sort(list([place, passes, failures, retries]))) as tallies
from test_summaries join window_runs using (run_id)
where passes + failures > 0 and test in (select unnest($2::varchar[]))
group by all
having sum(failures) > 0
