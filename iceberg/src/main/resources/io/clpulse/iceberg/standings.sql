-- The stamps are MD5's, which no release of DuckDB changes.
SELECT
    run_id, false AS removed, epoch_ms(time) // 86400000 AS day,
    (md5_number_lower(concat_ws(' ', run_id, version)) >> 1)::BIGINT AS summaries_stamp,
    (md5_number_lower(concat_ws(' ', run_id, version, summary_topic_id, summary_offset, amendment)) >> 1)::BIGINT AS row_stamp
FROM runs LEFT JOIN (SELECT run_id, max(amendment) AS amendment FROM amendments GROUP BY run_id) USING (run_id)
UNION ALL
SELECT DISTINCT run_id, true, 0, 0, (md5_number_lower(run_id) >> 1)::BIGINT FROM removed_runs
