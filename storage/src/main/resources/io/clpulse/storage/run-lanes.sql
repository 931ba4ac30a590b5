SELECT run_id, arg_max(concat(suite, chr(0), device), version)
FROM run_versions
WHERE run_id IN (SELECT unnest($1::VARCHAR[]))
GROUP BY run_id
