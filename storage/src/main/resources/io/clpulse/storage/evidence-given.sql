-- The pieces of evidence that a run sent whole, from $1 on.
SELECT hash, run_id
FROM (
    SELECT
        hash, run_id, max(size_bytes) AS size_bytes, min(time) AS time,
        max(chunk_bytes) FILTER (state = 'sent') AS sent_bytes, bool_or(state = 'damaged') AS damaged
    FROM evidence_chunks
    GROUP BY hash, run_id, first_byte)
GROUP BY hash, run_id
HAVING sum(sent_bytes) = max(size_bytes) AND NOT bool_or(damaged) AND min(time) >= $1
