-- Of some runs ($1), the rows that repeat the identity of another.
SELECT 'events' AS view_name, run_id, count(*) - count(DISTINCT seq) AS doubles
FROM events
WHERE run_id IN (SELECT unnest($1::VARCHAR[]))
GROUP BY run_id
HAVING doubles > 0
UNION ALL
SELECT 'test_summaries', run_id, count(*) - count(DISTINCT (test, subtest)) AS doubles
FROM test_summaries
WHERE run_id IN (SELECT unnest($1::VARCHAR[]))
GROUP BY run_id
HAVING doubles > 0
ORDER BY run_id, view_name
