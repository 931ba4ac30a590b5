-- The ended runs of a suite ($1) that may be among the last $2 builds of each device, on its main branch and off it.
with builds as (
    select
        device, on_main is false as aside, list(distinct run_id) as ids,
        max((position is not null, coalesce(position, 0), coalesce(started_at, last_event_at), run_id)) as place
    from run_versions
    where coalesce(suite, 'unknown') = $1 and ending is not null and base is null
    group by device, aside, coalesce(revision, position::varchar, run_id)
)
select unnest(ids) as run_id
from (
    from builds
    qualify row_number() over (partition by device, aside order by place desc) <= $2::bigint
        and (not aside or bool_and(aside) over (partition by device))
)
