-- Each test's results in these runs ($1) and versions ($2): the run's place from 0, above the 53 bits of a Result.
-- $3: a text in the test's name. $4: only these tests, unless there are none. $5: also tests that never failed.
-- $6, which needs $5: a row for each thing that a test launched when it simply passed, and one for its other results.
WITH wanted AS (
    SELECT unnest($1::VARCHAR[]) AS run_id, unnest($2::BIGINT[]) AS version, unnest(range(len($1::VARCHAR[]))) AS place),
results AS (
    SELECT *, $6::BOOLEAN AND traced_kernels IS NOT NULL AND passes > 0 AND failures = 0 AS has_use
    FROM stored_test_summary_versions JOIN wanted USING (run_id, version)
    WHERE has_words(concat_ws('@', test, subtest), $3::VARCHAR)
        AND (len($4::VARCHAR[]) = 0 OR test IN (SELECT unnest($4::VARCHAR[])))),
grouped AS (
    SELECT test, subtest,
        CASE WHEN has_use THEN traced_kernels END AS kernels,
        CASE WHEN has_use THEN traced_failed_builds END AS failed_builds,
        CASE WHEN has_use THEN traced_failed_calls END AS failed_calls,
        list((place << 53)
            | (CASE WHEN median_duration_ns IS NULL THEN 0 ELSE greatest(1, least(median_duration_ns // 1000, 4294967295)) END << 21)
            | (greatest(0, least(passes, 511)) << 12)
            | (greatest(0, least(failures, 511)) << 3)
            | ((retries > 0)::INTEGER << 2)
            | ((status = 'crash' OR status = 'timeout')::INTEGER << 1)
            | fails_run::INTEGER) AS cells
    FROM results
    GROUP BY 1, 2, 3, 4, 5
    HAVING $5::BOOLEAN OR max(failures) > 0)
SELECT * REPLACE (
    kernels::JSON::VARCHAR[] AS kernels,
    failed_builds::JSON::VARCHAR[] AS failed_builds,
    failed_calls::JSON::VARCHAR[] AS failed_calls)
FROM grouped
