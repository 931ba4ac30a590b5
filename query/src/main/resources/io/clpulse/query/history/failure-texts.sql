-- How tests failed in these runs ($1) and versions ($2), and the runs' places from 0. $3: the runs in which nothing
-- passed, which summaries of 0.1.0 do not say.
WITH wanted AS (
    SELECT unnest($1::VARCHAR[]) AS run_id, unnest($2::BIGINT[]) AS version, unnest(range(len($1::VARCHAR[]))) AS place), failed AS (
    SELECT test, subtest, status, message, location, arguments, place,
        from_json(causes, '[{"status": "VARCHAR", "message": "VARCHAR", "location": "VARCHAR"}]') AS causes,
        coalesce(nothing_passed, list_contains($3::VARCHAR[], run_id)) AS nothing_passed,
        count(*) FILTER (subtest IS NULL) OVER (PARTITION BY run_id, program) AS failed_tests
    FROM stored_test_summary_versions JOIN wanted USING (run_id, version)
    WHERE failures > 0)
SELECT test, subtest, status, message, location, causes, arguments, nothing_passed,
    CASE WHEN nothing_passed THEN failed_tests ELSE 0 END AS failed_tests, list(place) AS places
FROM failed
GROUP BY test, subtest, status, message, location, causes, arguments, nothing_passed, 9
