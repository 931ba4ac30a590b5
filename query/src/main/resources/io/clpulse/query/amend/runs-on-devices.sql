FROM runs WHERE list_contains($1::VARCHAR[], device) ORDER BY run_id
