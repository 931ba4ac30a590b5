-- Each series' values in these runs, as a flat list of pairs: the run's place from 0, then the median.
WITH wanted AS (SELECT unnest($1::VARCHAR[]) AS run_id, generate_subscripts($1::VARCHAR[], 1) - 1 AS place)
SELECT test, source, name, global_size, local_size, size_bytes, unit,
    flatten(list([place::DOUBLE, median])) AS points
FROM timing_summaries JOIN wanted USING (run_id)
WHERE isfinite(median) AND median > 0
GROUP BY ALL
