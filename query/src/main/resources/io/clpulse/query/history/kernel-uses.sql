-- What each test launched in those of these runs ($1) in which it simply passed, and the runs' places from 0.
WITH wanted AS (SELECT unnest($1::VARCHAR[]) AS run_id, generate_subscripts($1::VARCHAR[], 1) - 1 AS place)
SELECT test, subtest, traced_kernels AS kernels, traced_failed_builds AS failed_builds,
    traced_failed_calls AS failed_calls, list(place) AS places
FROM test_summaries JOIN wanted USING (run_id)
WHERE traced_kernels IS NOT NULL AND passes > 0 AND failures = 0
GROUP BY ALL
