-- The rows of each run, with runs of one day together, since they share files.
SELECT run_id, sum(size)::BIGINT AS size
FROM (
    SELECT run_id, count(*) AS size, min(time) AS time FROM events GROUP BY run_id
    UNION ALL
    SELECT run_id, count(*), min(time) FROM test_summaries GROUP BY run_id)
GROUP BY run_id
ORDER BY min(time), run_id
