-- For a lane ($1, $2), or for each, a text that changes whenever the runs do that ended before a place on the summaries
-- topic ($3, $4, $5). It covers every run that a version or an amendment has put in the lane, from its first such end on.
WITH members AS (
    SELECT DISTINCT coalesce(suite, 'unknown') AS suite, coalesce(device, 'unknown') AS device, run_id
    FROM (SELECT suite, device, run_id FROM stored_run_versions UNION ALL SELECT suite, device, run_id FROM stored_amendments)
    WHERE $1::VARCHAR IS NULL
        OR ((suite = $1 OR (suite IS NULL AND $1 = 'unknown')) AND (device = $2 OR (device IS NULL AND $2 = 'unknown')))),
versions AS (
    SELECT DISTINCT members.*, version,
        ending IS NOT NULL AND NOT (summary_topic_id = $3 AND summary_partition = $4 AND summary_offset >= $5) AS arrived
    FROM members JOIN stored_run_versions USING (run_id)
    QUALIFY version >= min(version) FILTER (arrived) OVER (PARTITION BY members.suite, members.device, run_id))
SELECT suite, device, count(DISTINCT run_id) AS run_count,
    sum(hash(concat_ws(' ', run_id, version, arrived, coalesce(parts, 0), amendment)))::VARCHAR AS stamp
FROM versions
LEFT JOIN (
    SELECT run_id, version, count(*) AS parts FROM stored_summary_parts SEMI JOIN members USING (run_id) GROUP BY ALL)
    USING (run_id, version)
LEFT JOIN (SELECT run_id, max(amendment) AS amendment FROM stored_amendments GROUP BY run_id) USING (run_id)
GROUP BY suite, device
ORDER BY suite, device
