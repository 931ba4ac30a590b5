-- The tests of a run ($3) that started and have no verdict, the oldest first, each with its last launch.
with open as materialized (
    select test, iteration, min(time) as started_at
    from test_starts anti join (select test, iteration from verdicts where run_id = $3 and subtest is null) using (test, iteration)
    where run_id = $3
    group by all
    order by started_at, test
    limit $1 offset $2
), last as (
    select test, iteration, arg_max(coalesce(kernel, command), (in_flight, seq)) as kernel, bool_or(in_flight) as in_flight
    from launches semi join open using (test, iteration)
    where run_id = $3
    group by all
)
select test, iteration, started_at, kernel, coalesce(in_flight, false) as in_flight
from open left join last using (test, iteration)
order by started_at, test
