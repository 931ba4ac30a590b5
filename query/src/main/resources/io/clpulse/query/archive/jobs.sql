-- $1 jobs after the first $2, the one with the newest run first, each with its first 40 runs, worst first.
with labelled as materialized (
    select run_id, job, suite, device, selection, outcome, started_at, test_counts from runs where job is not null
), members as materialized (
    select *, list_position(['failed', 'incomplete', 'running', 'passed'], outcome) as urgency
    from labelled
    where job in (select job from labelled group by job order by max(run_id) desc limit $1 offset $2)
), counts as (
    select job, map_from_entries(list_sort(list((status, total)))) as test_counts
    from (
        select job, entry.key as status, sum(entry.value)::bigint as total
        from (select job, unnest(map_entries(test_counts)) as entry from members)
        group by all)
    group by job
), jobs as (
    select
        job,
        arg_min(outcome, urgency) as outcome,
        count(*) as run_count,
        count(*) filter (outcome = 'running') as running,
        min(started_at) as started_at,
        max(run_id) as newest,
        arg_min({run_id: run_id, suite: suite, device: device, selection: selection, outcome: outcome}, (urgency, run_id), 40) as "runs"
    from members
    group by job
)
select job, outcome, run_count, running, started_at, coalesce(test_counts, map {}) as test_counts, "runs"
from jobs left join counts using (job)
order by newest desc
