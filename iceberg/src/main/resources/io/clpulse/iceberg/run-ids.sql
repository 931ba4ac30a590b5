SELECT DISTINCT run_id FROM stored_%s
