-- The runs whose ids start or end with one of these words, and the latest run last.
SELECT *, list_contains([notice.severity FOR notice IN "notices"], 'failure') AS failed_outside_tests
FROM runs
QUALIFY run_id = max(run_id) OVER ()
    OR list_bool_or([starts_with(run_id, word) OR ends_with(run_id, word) FOR word IN $1::VARCHAR[]])
ORDER BY run_id
