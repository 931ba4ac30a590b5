-- The runs that any version or amendment puts in a lane. The runs view calls an absent label unknown.
SELECT run_id FROM stored_run_versions
WHERE (suite = $1 OR (suite IS NULL AND $1 = 'unknown')) AND (device = $2 OR (device IS NULL AND $2 = 'unknown'))
UNION
SELECT run_id FROM amendments WHERE coalesce(suite, 'unknown') = $1 AND coalesce(device, 'unknown') = $2
