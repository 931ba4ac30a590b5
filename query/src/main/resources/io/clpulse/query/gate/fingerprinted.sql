-- The runs that ever had a fingerprint ($1).
SELECT DISTINCT run_id FROM stored_run_versions WHERE fingerprint = $1
