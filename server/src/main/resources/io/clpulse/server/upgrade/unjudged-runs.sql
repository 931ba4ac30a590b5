-- The runs whose archived events may lack a judgement, and those whose summary names a schema ($1) that it could not read.
-- Runs that are still open are left out: they have an event from $2 on, and none that was rejected.
WITH sent AS (
    SELECT run_id, max(seq) AS last_seq, max(time) AS last_time,
        max(seq) FILTER (kind = 'run_finished') AS ending_seq, count(*) FILTER (kind = 'run_finished') AS endings
    FROM run_events
    GROUP BY run_id),
judged AS (
    SELECT run_id, max(last_seq) AS last_seq,
        arg_max(regexp_extract_all("notices", $1, 1), version) AS unread_schemas
    FROM stored_run_versions AS summary
    SEMI JOIN stored_judgements AS judgement
        ON judgement.run_id = summary.run_id AND judgement.run_version = summary.version
    GROUP BY run_id),
recovered AS (SELECT DISTINCT run_id, true AS was_rejected FROM stored_taken_up)
SELECT run_id, ending_seq, endings, was_rejected IS NOT NULL AS was_rejected,
    CASE WHEN judged.last_seq >= sent.last_seq THEN unread_schemas END AS unread_schemas
FROM sent LEFT JOIN judged USING (run_id) LEFT JOIN recovered USING (run_id)
WHERE len(judged.unread_schemas) > 0
    OR (coalesce(judged.last_seq, -1) < sent.last_seq AND (recovered.was_rejected OR endings > 0 OR last_time < $2))
ORDER BY run_id
