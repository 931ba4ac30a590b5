-- Each lane with its last ten runs, on the main branches ($3) if it has any there. Its outcome is the worst of the
-- latest build's runs, so one green shard cannot hide a red one; a rerun of the same source and selection replaces a run.
with shown as (
    select *, coalesce(started_at, last_event_at) as since, list_contains($3::varchar[], coalesce(branch, '')) as on_main
    from runs
    qualify on_main = max(on_main) over (partition by suite, device)
), placed as (
    select
        *,
        row_number() over newest as place,
        case
            when coalesce(position::varchar, revision, job) is null then row_number() over newest = 1
            else [position::varchar, revision, job] is not distinct from first([position::varchar, revision, job]) over newest
        end as in_latest_build,
        row_number() over (
            partition by suite, device, position, revision, job, source, selection order by since desc, run_id desc
        ) = 1 as stands
    from shown
    window newest as (partition by suite, device order by position desc nulls last, since desc, run_id desc)
)
select
    suite,
    device,
    arg_min(outcome, (list_position(['failed', 'incomplete', 'running', 'passed'], outcome), place))
        filter (in_latest_build and stands) as outcome,
    arg_min(run_id, (list_position(['failed', 'incomplete', 'running', 'passed'], outcome), place))
        filter (in_latest_build and stands) as run_id,
    list({run_id: run_id, revision: revision, position: position, outcome: outcome} order by place)
        filter (place <= 10) as "runs"
from placed
group by suite, device
order by suite, device
limit $1 offset $2
