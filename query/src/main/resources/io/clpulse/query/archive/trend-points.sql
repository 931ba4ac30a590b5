-- Each run's value of each timing series in a lane's runs ($1, oldest first). $2: a text in the test's or the series'
-- name. A test's duration counts only when nothing else times the test. It opens the queries that read "points".
with window_runs as (
    select unnest($1::varchar[]) as run_id, generate_subscripts($1::varchar[], 1) as place
), measured as not materialized (
    select place, test, source::varchar as source, name, global_size, local_size, size_bytes, unit, median
    from timing_summaries join window_runs using (run_id)
    where isfinite(median)
), points as (
    from (
        select * from measured
        union all
        select place, test, 'duration', 'duration', null, null, null, 'ns', median_duration_ns
        from test_summaries join window_runs using (run_id)
        anti join (select distinct test from measured where unit = 'ns' and name <> 'build_time') using (test)
        where subtest is null and median_duration_ns is not null
    )
    where has_words(
        concat_ws(' ', test, name, global_size, '/ ' || local_size, format('{0} {0:,} bytes', size_bytes)), $2::varchar)
)
