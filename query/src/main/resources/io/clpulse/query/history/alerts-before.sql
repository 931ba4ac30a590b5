-- Every alert of a lane ($1, $2) as it stood before a place on the summaries topic ($3, $4, $5).
FROM alert_versions
JOIN (SELECT alert_id, max(version) AS highest_version FROM stored_alert_versions GROUP BY alert_id) USING (alert_id)
WHERE suite = $1 AND device = $2 AND NOT (summary_topic_id = $3 AND summary_partition = $4 AND summary_offset >= $5)
QUALIFY version = max(version) OVER (PARTITION BY alert_id)
