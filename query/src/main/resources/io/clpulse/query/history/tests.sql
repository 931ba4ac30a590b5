-- Each test's results in these runs: the run's place from 0, above the 53 bits of a Result.
WITH wanted AS (
    SELECT unnest($1::VARCHAR[]) AS run_id, unnest($2::BIGINT[]) AS version, generate_subscripts($2, 1) - 1 AS place)
SELECT test, subtest, list_sort(list(
    (place << 53)
    | (CASE WHEN median_duration_ns IS NULL THEN 0 ELSE greatest(1, least(median_duration_ns // 1000, 4294967295)) END << 21)
    | (greatest(0, least(passes, 511)) << 12)
    | (greatest(0, least(failures, 511)) << 3)
    | ((retries > 0)::INTEGER << 2)
    | ((status = 'crash' OR status = 'timeout')::INTEGER << 1)
    | fails_run::INTEGER)) AS cells
FROM stored_test_summary_versions JOIN wanted USING (run_id, version)
GROUP BY test, subtest
