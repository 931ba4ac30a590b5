-- The history of each test over a lane's runs ($1, oldest first). $2: a text in its name. $3: also tests that never failed.
with window_runs as (
    select unnest($1::varchar[]) as run_id, generate_subscripts($1::varchar[], 1) as place
), results as not materialized (
    select summary.*, place
    from test_summaries as summary join window_runs using (run_id)
    where passes + failures > 0
        and ($2::varchar is null or contains(lower(concat_ws('@', test, subtest)), lower($2::varchar)))
), listed as (
    select distinct test, subtest from results where failures > 0 or $3::boolean
)
select
    results.test,
    results.subtest,
    flatten(list_sort(list([place, passes, failures, retries]))) as tallies,
    max(place) filter (failures > 0) as last_failed_place,
    arg_max_null(status, place) filter (failures > 0) as status,
    arg_max_null(failed_iterations, place) filter (failures > 0) as failed_iterations,
    arg_max_null(left(message, 1000), place) filter (failures > 0) as message,
    arg_max_null(location, place) filter (failures > 0) as location
from results
semi join listed on results.test = listed.test and results.subtest is not distinct from listed.subtest
group by all
