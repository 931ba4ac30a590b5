-- The points of $5 series after the first $6, of one test ($3; '' for what is outside tests). $4: only of this name.
, own as materialized (
    select *, [source, name, global_size, local_size, size_bytes::varchar, unit]::varchar as id
    from points
    where coalesce(test, '') = $3::varchar and name = coalesce($4::varchar, name)
), chosen as (
    select id, row_number() over (order by min(source) <> 'launch', min(unit) <> 'ns', max(median) desc, id) as turn
    from own
    group by id
    qualify turn > $6::bigint and turn <= $6::bigint + $5::bigint
)
from own join chosen using (id)
order by turn, place
