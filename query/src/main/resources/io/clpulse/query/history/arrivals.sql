-- The ended versions of a lane's runs ($1, $2) between two offsets ($5, $6) of its partition ($3, $4), in their order of
-- arrival. With no first offset, those of other topics and partitions are among them, merged in by time.
SELECT *, summary_topic_id = $3 AND summary_partition = $4 AS here
FROM run_versions
WHERE coalesce(suite, 'unknown') = $1 AND coalesce(device, 'unknown') = $2 AND ending IS NOT NULL
    AND CASE WHEN here THEN summary_offset >= coalesce($5::BIGINT, 0) AND summary_offset < $6 ELSE $5::BIGINT IS NULL END
ORDER BY max(time) OVER (PARTITION BY summary_topic_id, summary_partition ORDER BY summary_offset, version),
    here, summary_topic_id, summary_partition, summary_offset
