-- How many results each of these runs ($1) has.
SELECT run_id, count(*) AS results
FROM (
    SELECT run_id FROM test_summaries
    UNION ALL SELECT run_id FROM timing_summaries WHERE isfinite(median) AND median > 0)
WHERE run_id IN (SELECT unnest($1::VARCHAR[]))
GROUP BY run_id
