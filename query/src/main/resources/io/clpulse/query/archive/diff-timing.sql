-- Series whose time differs between two sets of runs; $1 to $5 as in diff-results.sql. $6: the smallest change, as a
-- fraction. The slower median must also pass the quicker side's 95th percentile. Without a spread to go by, the change
-- must be twice as large. A test's duration counts only when the test has no series.
with chosen as (
    select unnest($1::varchar[]) as run_id, unnest($2::bigint[]) as side, unnest($3::bigint[]) as pair
), series as materialized (
    select side, pair, test, source::varchar as source, name, global_size, local_size, size_bytes, median, p95, samples, 2000 as floor_ns
    from timing_summaries join chosen using (run_id)
    where unit = 'ns' and median > 0
), timed as (
    select * from series
    union all
    select
        side, pair, test, 'duration', 'duration', null, null, null, median_duration_ns, median_duration_ns, 1,
        greatest(5000000, 3 * coalesce(duration_resolution_ns, 0))
    from test_summaries join chosen using (run_id)
    anti join series using (pair, test)
    where subtest is null and median_duration_ns > 0
), sides as (
    select
        pair, test, source, name, global_size, local_size, size_bytes,
        avg(median) filter (side = 0) as before_ns,
        avg(median) filter (side = 1) as after_ns,
        max(p95) filter (side = 0) as before_p95,
        max(p95) filter (side = 1) as after_p95,
        $6::double * if(min(samples) < 3, 2, 1) as threshold,
        max(floor_ns) as floor_ns
    from timed
    group by pair, test, source, name, global_size, local_size, size_bytes
), changes as (
    select
        *,
        case
            when after_ns > greatest(before_ns * (1 + threshold), before_p95) then 'slower'
            when before_ns > greatest(after_ns * (1 + threshold), after_p95) then 'faster'
        end as change
    from sides
    where abs(after_ns - before_ns) >= floor_ns and change is not null
)
select
    *,
    count(*) over (partition by change) as total,
    row_number() over (partition by change order by abs(ln(after_ns / before_ns)) desc, pair, test, name) as place
from changes
qualify place = 1 or (place > $5::bigint and place <= $5::bigint + $4::bigint)
order by place
