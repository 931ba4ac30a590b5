-- The summaries of a run's ($1) tests that failed or fail the run.
FROM test_summaries WHERE run_id = $1 AND (failures > 0 OR fails_run) ORDER BY test, subtest NULLS LAST
