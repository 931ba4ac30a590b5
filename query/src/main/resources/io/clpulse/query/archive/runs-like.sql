-- At most $1 runs that a word may stand for: a label is $2 or $3, or $4 starts or ends the id or starts the revision.
select distinct run_id
from run_versions
where revision in ($2::varchar, $3::varchar)
    or coalesce(device, 'unknown') in ($2::varchar, $3::varchar)
    or job in ($2::varchar, $3::varchar)
    or position::varchar in ($2::varchar, $3::varchar)
    or branch in ($2::varchar, $3::varchar)
    or source in ($2::varchar, $3::varchar)
    or starts_with(run_id, $4::varchar)
    or ends_with(run_id, $4::varchar)
    or starts_with(revision, $4::varchar)
limit $1::bigint
