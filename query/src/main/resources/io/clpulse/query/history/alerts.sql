-- A lane's alerts as they stood before a place on the summaries topic: the open ones, and the changes in time that
-- began in these runs.
FROM (
    SELECT * REPLACE (changes::JSON::VARCHAR[] AS changes)
    FROM stored_alert_versions
    WHERE suite = $1 AND device = $2
        AND NOT (summary_topic_id = $3 AND summary_partition = $4 AND summary_offset >= $5)
    QUALIFY version = max(version) OVER (PARTITION BY alert_id))
WHERE state = 'open'
    OR (kind IN ('slowdown', 'device_slowdown', 'speedup') AND withdrawn IS NOT true
        AND list_contains($6::VARCHAR[], first_bad_run_id))
