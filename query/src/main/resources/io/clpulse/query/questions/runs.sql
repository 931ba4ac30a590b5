-- The runs of some lanes ($1 suite, $2 device), or one run ($3).
select
    run_id, suite, device, source, job, revision, position, branch, driver_version, suite_version, outcome, ending,
    coalesce(started_at, last_event_at) as started_at,
    (coalesce(list_sum(map_values(test_counts)), 0) + coalesce(list_sum(map_values(subtest_counts)), 0))::bigint as verdicts
from runs
where suite = coalesce($1::varchar, suite)
    and device = coalesce($2::varchar, device)
    and run_id = coalesce($3::varchar, run_id)
order by run_id
