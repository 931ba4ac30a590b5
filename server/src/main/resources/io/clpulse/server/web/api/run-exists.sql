select run_id from latest_versions where run_id = $1
