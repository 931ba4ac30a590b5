-- Series whose time differs between two sets of runs; $1 to $5 as in diff-results.sql. $6: the smallest change, as a
-- fraction. $7 and $8: the runs of each pair's history, oldest first, and their pairs.
-- The slower median must also pass the quicker side's 95th percentile. Without a spread to go by, the change must be
-- twice as large. A test's duration counts only when the test has no series. A rerun is one more sample.
with chosen as (
    select unnest($1::varchar[]) as run_id, unnest($2::bigint[]) as side, unnest($3::bigint[]) as pair
), history as (
    select unnest($7::varchar[]) as run_id, unnest($8::bigint[]) as pair, generate_subscripts($8::bigint[], 1) as place
), series as materialized (
    select
        side, pair, test, source::varchar as source, name, global_size, local_size, size_bytes,
        median, rerun_medians as reruns, p95, samples + coalesce(len(rerun_medians), 0) as samples, 2000 as floor_ns
    from timing_summaries join chosen using (run_id)
    where unit = 'ns' and median > 0
), timed as (
    select * from series
    union all
    select
        side, pair, test, 'duration', 'duration', null, null, null,
        median_duration_ns, rerun_durations_ns, median_duration_ns, passes,
        greatest(5000000, 3 * coalesce(duration_resolution_ns, 0))
    from test_summaries join chosen using (run_id)
    anti join series using (pair, test)
    where subtest is null and median_duration_ns > 0
), sides as (
    select
        pair, test, source, name, global_size, local_size, size_bytes,
        median(typical) filter (side = 0) as before_ns,
        median(typical) filter (side = 1) as after_ns,
        max(p95) filter (side = 0) as before_p95,
        max(p95) filter (side = 1) as after_p95,
        (sum(samples) filter (side = 0))::bigint as before_samples,
        (sum(samples) filter (side = 1))::bigint as after_samples,
        $6::double * if(min(samples) < 3 or source = 'duration', 2, 1) as threshold,
        max(floor_ns) as floor_ns
    from (select *, if(reruns is null, median, list_median(list_append(reruns, median))) as typical from timed)
    group by pair, test, source, name, global_size, local_size, size_bytes
), moved as materialized (
    select
        *,
        row_number() over () as id,
        least(before_samples, after_samples) < 3 as few,
        abs(ln(after_ns / before_ns)) as distance
    from sides
    where abs(after_ns - before_ns) >= floor_ns and after_ns > 0 and before_ns > 0
        and (after_ns > greatest(before_ns * (1 + threshold), before_p95)
            or before_ns > greatest(after_ns * (1 + threshold), after_p95))
), past as (
    select id, history.place, earlier.median as value
    from timing_summaries as earlier
    join history using (run_id)
    join moved on few and moved.pair = history.pair and moved.name = earlier.name and moved.source = earlier.source::varchar
        and moved.test is not distinct from earlier.test and moved.global_size is not distinct from earlier.global_size
        and moved.local_size is not distinct from earlier.local_size and moved.size_bytes is not distinct from earlier.size_bytes
    where unit = 'ns' and earlier.median > 0
    union all
    select id, history.place, median_duration_ns
    from test_summaries as earlier
    join history using (run_id)
    join moved on few and moved.pair = history.pair and moved.source = 'duration' and moved.test = earlier.test
    where subtest is null and median_duration_ns > 0
), noise as (
    -- A lasting step is one jump between runs, and a spike is two.
    select id, 3 * quantile_disc(jump, 0.8) as usual, 1.2 * max(jump, 2)[2] as spike
    from (select id, abs(ln(value / lag(value) over (partition by id order by place))) as jump from past)
    where jump is not null
    group by id
    having count(*) >= 5
), changes as (
    select
        moved.*,
        case
            when few and (spike is null or distance <= spike) then 'uncertain_time'
            when after_ns > before_ns then 'slower'
            else 'faster'
        end as change
    from moved left join noise using (id)
    where usual is null or distance > usual
)
select
    *,
    count(*) over (partition by change) as total,
    row_number() over (partition by change order by distance desc, pair, test, name, global_size, local_size, size_bytes) as place
from changes
qualify place = 1 or (place > $5::bigint and place <= $5::bigint + $4::bigint)
order by place
