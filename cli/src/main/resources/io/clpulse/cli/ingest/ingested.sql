SELECT fingerprint, run_id
FROM runs
WHERE fingerprint IS NOT NULL AND outcome <> 'running'
