-- Each test's results in these runs ($1): the run's place from 0, above the 53 bits of a Result. $2: a text in the
-- test's name. $3: only these tests, unless there are none. $4: also tests that never failed.
WITH wanted AS (SELECT unnest($1::VARCHAR[]) AS run_id, generate_subscripts($1::VARCHAR[], 1) - 1 AS place)
SELECT test, subtest, list_sort(list(
    (place << 53)
    | (CASE WHEN median_duration_ns IS NULL THEN 0 ELSE greatest(1, least(median_duration_ns // 1000, 4294967295)) END << 21)
    | (greatest(0, least(passes, 511)) << 12)
    | (greatest(0, least(failures, 511)) << 3)
    | ((retries > 0)::INTEGER << 2)
    | ((status = 'crash' OR status = 'timeout')::INTEGER << 1)
    | fails_run::INTEGER)) AS cells
FROM test_summaries JOIN wanted USING (run_id)
WHERE ($2::VARCHAR IS NULL OR contains(lower(concat_ws('@', test, subtest)), lower($2::VARCHAR)))
    AND (len($3::VARCHAR[]) = 0 OR test IN (SELECT unnest($3::VARCHAR[])))
GROUP BY test, subtest
HAVING $4::BOOLEAN OR max(failures) > 0
