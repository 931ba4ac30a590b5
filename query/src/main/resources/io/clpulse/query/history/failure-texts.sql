-- How tests failed in these runs ($1), and the runs' places from 0. $2: the runs in which nothing passed, which
-- summaries of 0.1.0 do not say.
WITH wanted AS (SELECT unnest($1::VARCHAR[]) AS run_id, generate_subscripts($1::VARCHAR[], 1) - 1 AS place), failed AS (
    SELECT test, subtest, status, message, location, causes, arguments, place,
        coalesce(nothing_passed, list_contains($2::VARCHAR[], run_id)) AS nothing_passed,
        count(*) FILTER (subtest IS NULL) OVER (PARTITION BY run_id, program) AS failed_tests
    FROM test_summaries JOIN wanted USING (run_id)
    WHERE failures > 0)
SELECT test, subtest, status, message, location, causes, arguments, nothing_passed,
    CASE WHEN nothing_passed THEN failed_tests ELSE 0 END AS failed_tests, list(place) AS places
FROM failed
GROUP BY test, subtest, status, message, location, causes, arguments, nothing_passed, 9
