-- The rejects by their first ten bytes, which name a schema, and by whether their reason begins with $1.
SELECT value[1:10] AS header, starts_with(reason, $1) AS deferred, count(*) AS records
FROM stored_rejects ANTI JOIN stored_taken_up USING (time, topic, topic_id, kafka_partition, kafka_offset)
WHERE value[1:2] = '\xC3\x01'::BLOB
GROUP BY ALL
