-- A test ($4) or its subtest ($5) in the lane of a run ($3), newest first: on the main branches ($6) and the run's own.
select run_id, revision, position, lane.branch, driver_version, started_at, status, executions, failures, flaky, median_duration_ns
from runs as lane
join (select suite, device, branch from runs where run_id = $3) as own using (suite, device)
join test_summaries using (run_id)
where test = $4
    and subtest is not distinct from $5::varchar
    and (list_contains($6::varchar[], coalesce(lane.branch, '')) or lane.branch = own.branch)
order by position desc nulls last, coalesce(started_at, last_event_at) desc, run_id desc
limit $1 offset $2
