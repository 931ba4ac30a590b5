-- The marks of a version ($2) of a run ($1), new ones first; one row of nulls if it has none. No row if it was not marked.
SELECT test, subtest, status, mark, reason, explanation, since_run_id, since_position, since_revision
FROM (SELECT run_id FROM judgements WHERE run_id = $1 AND run_version = $2 AND first_marks IS NOT NULL)
LEFT JOIN marks USING (run_id)
ORDER BY mark <> 'new', test, subtest NULLS FIRST
