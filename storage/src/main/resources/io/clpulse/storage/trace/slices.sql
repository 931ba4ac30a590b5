-- The slices of one run ($1), by start. Only stamps share a clock, so what has just a duration is laid end to end.
WITH launched AS (
    SELECT *, coalesce(kernel, command) AS name, start_ns >= 0 AND end_ns >= start_ns AS stamped,
        json_merge_patch('{}', json_object(
            'test', test, 'subtest', subtest, 'iteration', iteration, 'command', command, 'global_size', global_size,
            'local_size', local_size, 'size_bytes', size_bytes, 'error', error, 'seq', seq)) AS details
    FROM launches WHERE run_id = $1),
ended AS (
    SELECT *, json_merge_patch('{}', json_object('status', status, 'iteration', iteration, 'message', message)) AS details
    FROM verdicts WHERE run_id = $1 AND subtest IS NULL),
on_device AS (
    SELECT 'RUNNING' AS track, name, start_ns AS from_ns, end_ns AS to_ns, details FROM launched WHERE stamped
    UNION ALL
    SELECT 'QUEUED', name, queued_ns, submit_ns, details FROM launched WHERE queued_ns >= 0 AND submit_ns >= queued_ns
    UNION ALL
    SELECT 'SUBMITTED', name, submit_ns, start_ns, details FROM launched WHERE submit_ns >= 0 AND start_ns >= submit_ns
    UNION ALL
    SELECT 'TEST_ON_DEVICE', test, min(least(start_ns, CASE WHEN queued_ns >= 0 THEN queued_ns END)), max(end_ns),
        coalesce(any_value(ended.details), '{}')
    FROM launched LEFT JOIN ended USING (test, iteration)
    WHERE stamped AND test IS NOT NULL
    GROUP BY test, iteration),
unstamped AS (
    SELECT 'TEST' AS track, seq, test AS name, greatest(duration_ns, 0) AS duration_ns, details FROM ended
    UNION ALL
    SELECT 'UNSTAMPED', seq, name, greatest(reported_ns, 0), details FROM launched WHERE stamped IS NOT true)
SELECT track, name, from_ns - (SELECT min(from_ns) FROM on_device) AS start_ns, to_ns - from_ns AS duration_ns, details
FROM on_device
UNION ALL
SELECT track, name, sum(duration_ns) OVER (PARTITION BY track ORDER BY seq) - duration_ns, duration_ns, details
FROM unstamped
ORDER BY start_ns, duration_ns
