SELECT DISTINCT fingerprint
FROM runs
WHERE fingerprint IS NOT NULL
