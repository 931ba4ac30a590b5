-- Each timing series over a lane's runs ($1, oldest first). $2: a text in its test's or its own name. $3: its id.
-- A test's duration counts only when the test has no other series.
with window_runs as (
    select unnest($1::varchar[]) as run_id, generate_subscripts($1::varchar[], 1) as place
), series as materialized (
    select place, test, source::varchar as source, name, global_size, local_size, size_bytes, unit, median
    from timing_summaries join window_runs using (run_id)
    where median is not null and isfinite(median)
), points as (
    select * from series
    union all
    select place, test, 'duration', 'duration', null, null, null, 'ns', median_duration_ns
    from test_summaries join window_runs using (run_id)
    anti join (select test from series where unit = 'ns') using (test)
    where subtest is null and median_duration_ns is not null
)
select
    left(md5([test, source, name, global_size, local_size, size_bytes::varchar, unit]::varchar), 16) as id,
    test, source, name, global_size, local_size, size_bytes, unit,
    flatten(list_sort(list([place::double, median]))) as points
from points
where $2::varchar is null or contains(lower(concat_ws(' ', test, name)), lower($2::varchar))
group by test, source, name, global_size, local_size, size_bytes, unit
having id = coalesce($3::varchar, id)
-- Of a very large lane, the series that take longest.
order by source = 'duration', max(median) desc
limit 20000
