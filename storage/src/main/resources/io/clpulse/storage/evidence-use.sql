-- Each piece of evidence, and whether a run that is kept gave it: one that is not among the pruned branch runs ($2),
-- and has any event from $1 on, unless that is null.
SELECT
    hash,
    max(time)::DATE::VARCHAR AS last_day,
    bool_or(pruned) AS of_pruned_run,
    bool_or(state = 'sent' AND NOT pruned
        AND ($1::TIMESTAMPTZ IS NULL OR run_id IN (SELECT run_id FROM events WHERE time >= $1::TIMESTAMPTZ))) AS kept
FROM (SELECT *, run_id IN (SELECT unnest($2::VARCHAR[])) AS pruned FROM evidence_chunks)
GROUP BY hash
