-- Where the first run lies that a lane ($1, $2) has had amended since its last replay. Null unless all such runs lie on
-- this topic and partition ($3, $4).
SELECT CASE WHEN bool_and(summary_topic_id = $3 AND summary_partition = $4) THEN min(summary_offset) END AS first_offset
FROM stored_run_versions
WHERE ending IS NOT NULL AND run_id IN (
    SELECT run_id
    FROM amendments
    WHERE ((suite = $1 AND device = $2) OR (from_suite = $1 AND from_device = $2))
        AND amendment > (SELECT coalesce(max(amendment), 0) FROM replays WHERE suite = $1 AND device = $2))
