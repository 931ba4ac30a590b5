FROM removed_runs WHERE run_id = $1
