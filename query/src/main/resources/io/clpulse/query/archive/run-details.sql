-- The facts, counts and judgement of a run ($1).
select
    host, platform, selection, arguments, base, seed, properties, test_counts, subtest_counts, flaky_tests, lenient_passes,
    regressions, findings, notes, base_run_id, base_position, base_revision,
    "launches" as launch_count, "notices" as run_notices,
    (select count(*) from test_summaries where run_id = $1 and subtest is null) as distinct_tests
from runs
left join judgements on judgements.run_id = runs.run_id and judgements.run_version = runs.version
where runs.run_id = $1
