-- As execution.sql, from the summary of a run ($1) for a test ($2) or its subtest ($3), which tells of its worst
-- execution. Another iteration ($4) is not known.
with own as materialized (
    select *, coalesce(failed_iterations[1], 1) as iteration from test_summaries where run_id = $1 and test = $2
)
select
    test, subtest, iteration, status, median_duration_ns as duration_ns, message, location,
    '(pruned with the verdicts of this run)' as output, null::varchar as parameters, rerun, false as retry,
    declared_flake, false as lenient, executions, failures, flaky, (select count(subtest) from own) as subtests
from own
where subtest is not distinct from $3::varchar and iteration = coalesce($4::bigint, iteration)
