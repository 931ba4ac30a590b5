-- The ended runs of each lane's last two builds, and of earlier ones for as long as all are at most $1 runs and $2 events.
with builds as (
    select
        list(run_id) as ids, sum(last_seq) as size,
        row_number() over (partition by suite, device order by max(run_id) desc) as age
    from (select distinct run_id, suite, device, revision, position, last_seq from run_versions where ending is not null)
    group by suite, device, coalesce(revision, position::varchar, run_id)
)
select unnest(ids) as run_id
from (
    from builds
    where age <= $1::bigint
    qualify age <= 2 or (sum(len(ids)) over (order by age) <= $1::bigint and sum(size) over (order by age) <= $2::bigint)
)
