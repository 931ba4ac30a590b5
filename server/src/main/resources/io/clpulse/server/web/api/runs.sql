-- Runs, the last to arrive first. $3: a text in its labels. $4 suite, $5 device, $6 job, $7 outcome.
select
    run_id, source, job, suite, host, device, driver_version, revision, position, branch, selection, started_at,
    last_event_at, outcome, ending, planned_tests, test_counts, flaky_tests
from runs
where contains(
        lower(concat_ws(chr(10), run_id, source, job, suite, host, device, driver_version, revision, branch)),
        lower(coalesce($3::varchar, '')))
    and suite = coalesce($4::varchar, suite)
    and device = coalesce($5::varchar, device)
    and ($6::varchar is null or job = $6::varchar)
    and outcome = coalesce($7::varchar, outcome)
order by run_id desc
limit $1 offset $2
