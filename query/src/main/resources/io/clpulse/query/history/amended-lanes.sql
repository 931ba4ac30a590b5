-- Each lane that an amendment has touched, with its latest amendment and its latest replay.
WITH touched AS (
    SELECT suite, device, max(amendment) AS amendment
    FROM (SELECT suite, device, amendment FROM amendments UNION ALL SELECT from_suite, from_device, amendment FROM amendments)
    GROUP BY ALL)
SELECT suite, device, touched.amendment, touched.amendment > coalesce(replay.amendment, 0) AS pending,
    summary_topic_id, summary_partition, end_offset
FROM touched
LEFT JOIN (FROM replays QUALIFY amendment = max(amendment) OVER (PARTITION BY suite, device)) AS replay USING (suite, device)
ORDER BY touched.amendment, suite, device
