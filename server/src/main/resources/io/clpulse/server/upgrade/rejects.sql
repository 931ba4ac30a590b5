-- One group of reject-groups.sql: its header in Base64 ($2) and whether it is deferred ($3).
SELECT time, topic, topic_id, kafka_partition, kafka_offset, value
FROM stored_rejects ANTI JOIN stored_taken_up USING (time, topic, topic_id, kafka_partition, kafka_offset)
WHERE starts_with(reason, $1) = $3 AND value[1:10] = from_base64($2)
ORDER BY topic, topic_id, kafka_partition, kafka_offset
