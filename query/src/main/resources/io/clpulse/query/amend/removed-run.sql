FROM removed_runs WHERE starts_with(run_id, $1) OR ends_with(run_id, $1) LIMIT 1
