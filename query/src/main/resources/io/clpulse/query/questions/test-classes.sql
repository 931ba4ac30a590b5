-- The history of each test over a lane's runs ($1, oldest first). $2: a text in its name. $3: also tests that never
-- failed. Tests with the same history are counted, and only the first $4 of them listed.
with window_runs as (
    select unnest($1::varchar[]) as run_id, generate_subscripts($1::varchar[], 1) as place
), results as not materialized (
    select summary.*, place
    from test_summaries as summary join window_runs using (run_id)
    where passes + failures > 0
        and ($2::varchar is null or contains(lower(concat_ws('@', test, subtest)), lower($2::varchar)))
), histories as materialized (
    select test, subtest, bit_xor(hash(concat_ws(' ', place, passes, failures, retries))) as history
    from results
    semi join (select test from results where failures > 0 or $3::boolean) using (test)
    group by test, subtest
    having sum(failures) > 0 or $3::boolean
), counts as (
    select history, count(*) as alike, count(*) filter (subtest is null) as alike_tests from histories group by history
), listed as (
    select *, row_number() over (partition by history order by test, subtest nulls first) as alike_place
    from histories
    qualify alike_place <= $4::bigint
)
select
    listed.test, listed.subtest, alike, alike_tests, alike_place,
    flatten(list_sort(list([place, passes, failures, retries]))) as tallies,
    max(place) filter (failures > 0) as last_failed_place,
    arg_max_null(status, place) filter (failures > 0) as status,
    arg_max_null(failed_iterations, place) filter (failures > 0) as failed_iterations,
    arg_max_null(left(message, 1000), place) filter (failures > 0) as message,
    arg_max_null(location, place) filter (failures > 0) as location
from listed
join counts using (history)
join results on results.test = listed.test and results.subtest is not distinct from listed.subtest
group by all
