-- The runs that reached clpulse last. A null filter matches every run.
WITH counted AS (
    SELECT run_id, date_trunc('second', coalesce(started_at, last_event_at)) AS started_at,
        suite, device, job, branch, revision, position, outcome, flaky_tests, source,
        CASE WHEN launches > 0 OR coalesce(properties['trace'], 'on') = 'on' THEN launches END AS launches,
        map_entries(test_counts) AS counts
    FROM runs
    WHERE suite = coalesce($1::VARCHAR, suite)
        AND device = coalesce($2::VARCHAR, device)
        AND ($3::VARCHAR IS NULL OR job = $3)
        AND ($4::VARCHAR IS NULL OR revision = $4)
        AND ($5::VARCHAR IS NULL OR branch = $5)
        AND outcome = coalesce($6::VARCHAR, outcome))
SELECT run_id, started_at, suite, device, job, branch, revision, position, outcome,
    coalesce(list_sum([c.value FOR c IN counts IF c.key IN ('pass', 'warn', 'expected_fail')]), 0)::BIGINT AS good,
    coalesce(list_sum([c.value FOR c IN counts IF c.key IN ('fail', 'crash', 'timeout', 'unexpected_pass')]), 0)::BIGINT AS bad,
    coalesce(list_sum([c.value FOR c IN counts IF c.key IN ('incomplete', 'not_run')]), 0)::BIGINT AS unfinished,
    coalesce(list_sum([c.value FOR c IN counts IF c.key IN ('skip', 'disabled')]), 0)::BIGINT AS skipped,
    flaky_tests AS flaky, launches, source
FROM counted
ORDER BY run_id DESC
LIMIT $7
