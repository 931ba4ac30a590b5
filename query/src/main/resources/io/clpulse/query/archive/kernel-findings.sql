-- The findings against a kernel ($3), the latest first.
select *, count(*) over () as matching
from findings
where kernel = $3 and kind <> 'none'
order by run_id desc, seq
limit $1 offset $2
