-- How many results each of these runs ($1) has in its version ($2).
WITH wanted AS (SELECT unnest($1::VARCHAR[]) AS run_id, unnest($2::BIGINT[]) AS version)
SELECT run_id, sum(results)::BIGINT AS results
FROM (
    SELECT run_id, version, count(*) AS results FROM stored_test_summary_versions GROUP BY ALL
    UNION ALL
    SELECT run_id, version, count(*) FROM stored_timing_summary_versions WHERE isfinite(median) AND median > 0 GROUP BY ALL)
SEMI JOIN wanted USING (run_id, version)
GROUP BY run_id
