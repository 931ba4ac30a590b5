-- How many of a run's ($1) events up to a seq ($2) can still be read.
SELECT count(DISTINCT seq) AS events
FROM (SELECT run_id, seq FROM events UNION ALL SELECT run_id, seq FROM originals)
WHERE run_id = $1 AND seq <= $2
