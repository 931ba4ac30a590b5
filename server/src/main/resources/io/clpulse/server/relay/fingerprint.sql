SELECT run_id
FROM runs
WHERE fingerprint = $1 AND outcome <> 'running'
ORDER BY run_id
LIMIT 1
