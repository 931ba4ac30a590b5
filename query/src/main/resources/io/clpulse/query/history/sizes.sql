-- How many results each of these runs has, in the one version that is named beside it.
WITH wanted AS (SELECT unnest($1::VARCHAR[]) AS run_id, unnest($2::BIGINT[]) AS version)
SELECT run_id, count(*) AS results
FROM (
    SELECT run_id, version FROM stored_test_summary_versions
    UNION ALL SELECT run_id, version FROM stored_timing_summary_versions WHERE isfinite(median) AND median > 0)
SEMI JOIN wanted USING (run_id, version)
GROUP BY run_id
