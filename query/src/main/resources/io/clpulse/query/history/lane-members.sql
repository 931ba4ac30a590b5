-- The runs of a suite ($1) and device ($2), or one run ($3), with what places them in their lane. A null matches all.
SELECT * EXCLUDE (properties, "notices"),
    list_filter("notices", lambda notice: notice.severity IN ('failure', 'incomplete')) AS decisive_notices,
    coalesce(list_contains([notice.severity FOR notice IN "notices"], 'failure'), false) AS failed_outside_tests
FROM runs
WHERE suite = coalesce($1::VARCHAR, suite) AND device = coalesce($2::VARCHAR, device)
    AND run_id = coalesce($3::VARCHAR, run_id)
ORDER BY run_id
