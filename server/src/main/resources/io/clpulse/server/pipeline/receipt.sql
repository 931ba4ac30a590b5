SELECT regressions, [finding.title FOR finding IN findings] AS titles
FROM judgements
WHERE run_id = $1 AND run_version >= $2
ORDER BY run_version DESC
LIMIT 1
