-- Each series' values in these runs ($1) and versions ($2), as a flat list of pairs: the run's place from 0, then the median.
WITH wanted AS (
    SELECT unnest($1::VARCHAR[]) AS run_id, unnest($2::BIGINT[]) AS version, unnest(range(len($1::VARCHAR[]))) AS place)
SELECT test, source, name, global_size, local_size, size_bytes, unit,
    flatten(list([place::DOUBLE, median])) AS points
FROM stored_timing_summary_versions JOIN wanted USING (run_id, version)
WHERE isfinite(median) AND median > 0
GROUP BY ALL
