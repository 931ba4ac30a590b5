-- The tests that launch a kernel ($3), those where it takes longest first, each as of its latest run on each device.
with lanes as (
    select distinct run_id, coalesce(suite, 'unknown') as suite, coalesce(device, 'unknown') as device
    from run_versions
    where ending is not null
), latest as (
    select suite, test, device, run_id, sum(count) as times, max(median) as slowest_ns
    from timing_summaries join lanes using (run_id)
    where source = 'launch' and name = $3
    group by suite, test, device, run_id
    qualify run_id = max(run_id) over (partition by suite, test, device)
)
select suite, test, count(*) as devices, max(times)::bigint as count, max(slowest_ns) as slowest_ns, max(run_id) as run_id
from latest
group by suite, test
order by slowest_ns desc nulls last, suite, test
limit $1 offset $2
