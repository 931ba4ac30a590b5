select coalesce(max(iteration), 0) as iteration from verdicts where run_id = $1
