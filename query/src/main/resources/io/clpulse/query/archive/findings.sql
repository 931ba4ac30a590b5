-- The findings of a run ($3), or of one of its tests ($4). Those that blame something come first.
select *, count(*) over () as matching
from findings
where run_id = $3 and test = coalesce($4::varchar, test)
order by kind = 'none', seq
limit $1 offset $2
