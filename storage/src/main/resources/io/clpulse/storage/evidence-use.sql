-- Each piece of evidence, and whether a run that is kept gave it: one with any event from $1 on.
SELECT
    hash,
    max(time)::DATE::VARCHAR AS last_day,
    bool_or(state = 'sent' AND run_id IN (SELECT run_id FROM events WHERE time >= $1)) AS kept
FROM evidence_chunks
GROUP BY hash
