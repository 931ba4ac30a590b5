-- Of a run that is still open ($1), the verdicts of the tests that went wrong, and one pass of each program.
WITH own AS MATERIALIZED (
    SELECT seq, time, test, subtest, iteration, status, message, location, retry, declared_flake, program, arguments
    FROM verdicts WHERE run_id = $1)
FROM own
WHERE test IN (SELECT test FROM own WHERE status IN ('fail', 'crash', 'timeout', 'expected_fail', 'unexpected_pass'))
    OR seq IN (SELECT min(seq) FROM own WHERE status IN ('pass', 'warn') GROUP BY program)
ORDER BY seq
