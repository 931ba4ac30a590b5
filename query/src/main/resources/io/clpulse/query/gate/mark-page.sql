-- $2 of a run's ($1) marks after the first $3, in an order that does not change.
SELECT test, subtest, status, mark, reason, explanation, since_run_id, since_position, since_revision
FROM marks
WHERE run_id = $1
ORDER BY test, subtest NULLS FIRST
LIMIT $2::BIGINT OFFSET $3::BIGINT
