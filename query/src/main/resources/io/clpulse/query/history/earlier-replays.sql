-- A lane's replays, latest first, and whether each was of this topic and partition ($3, $4).
SELECT first_offset, end_offset, summary_topic_id = $3 AND summary_partition = $4 AS here
FROM replays
WHERE suite = $1 AND device = $2
ORDER BY amendment DESC
