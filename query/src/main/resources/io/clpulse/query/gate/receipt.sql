-- A run's latest judgement from a version on, as the API gives it.
SELECT to_json({
    regressions: regressions,
    findings: [finding.title FOR finding IN findings],
    new_skips: coalesce(new_skips, 0),
    excused: coalesce(excused, 0),
    marks: first_marks,
    notes: notes,
    base: CASE WHEN base_run_id IS NOT NULL
        THEN {run_id: base_run_id, position: base_position, revision: base_revision} END,
    fallback: CASE WHEN fallback_tests IS NOT NULL THEN {
        tests: fallback_tests, known: fallback_known, lines: fallback_lines, unchecked: fallback_unchecked,
        in_doubt: fallback_in_doubt} END})::VARCHAR AS receipt
FROM judgements
WHERE run_id = $1 AND run_version >= $2
ORDER BY run_version DESC
LIMIT 1
