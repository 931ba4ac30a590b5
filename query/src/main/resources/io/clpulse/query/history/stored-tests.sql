-- Every version of these runs. The range spares most files, since ids rise with time.
FROM stored_test_summary_versions
WHERE run_id BETWEEN list_min($1::VARCHAR[]) AND list_max($1::VARCHAR[]) AND list_contains($1::VARCHAR[], run_id)
