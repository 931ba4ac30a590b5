-- One run ($1), in the shape of the event stream's run message.
select
    run_id, version, source, harness, job, suite, suite_version, host, device, platform, driver_version, revision,
    position, branch, started_at, selection, seed, planned_tests, base, arguments, on_main, properties,
    outcome, ending, last_seq, last_event_at,
    test_counts, subtest_counts, flaky_tests, lenient_passes, runs."launches", runs."notices",
    case when coalesce(totals_tests, totals_passed, totals_failed, totals_skipped) is not null then
        {tests: totals_tests, passed: totals_passed, failed: totals_failed, skipped: totals_skipped}
    end as totals
from runs
where run_id = $1
