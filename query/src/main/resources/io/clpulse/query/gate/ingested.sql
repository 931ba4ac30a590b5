-- The latest ended run with a fingerprint. Release 0.1.0, whose runs have no log_digest, left expectation files out of
-- the fingerprint, so its runs do not count where their verdicts may show some. Nor does a relabelled run,
-- unless only an alias moved it, as the alias would move a new one.
SELECT run_id, outcome
FROM runs
WHERE fingerprint = $1 AND outcome <> 'running'
    AND run_id NOT IN (SELECT run_id FROM amendments WHERE reported_device IS DISTINCT FROM from_device)
    AND (log_digest IS NOT NULL OR run_id NOT IN (
        SELECT run_id
        FROM test_summaries
        WHERE declared_flake OR status IN ('expected_fail', 'unexpected_pass')
            OR (status = 'skip' AND starts_with(message, 'skipped by '))))
ORDER BY run_id DESC
LIMIT 1
