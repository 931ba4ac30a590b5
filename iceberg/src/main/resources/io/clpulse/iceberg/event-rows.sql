FROM stored_%s ANTI JOIN removed_runs USING (run_id)
