-- A run's ($1) test summaries; with $2, only those that failed or fail the run.
FROM test_summaries WHERE run_id = $1 AND (NOT $2::BOOLEAN OR failures > 0 OR fails_run) ORDER BY test, subtest NULLS LAST
