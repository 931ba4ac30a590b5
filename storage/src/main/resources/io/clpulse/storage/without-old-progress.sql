(FROM %s
 QUALIFY outcome <> 'running' OR version = max(version) FILTER (outcome = 'running') OVER (PARTITION BY run_id))
