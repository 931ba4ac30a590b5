-- The runs of $1 jobs after the first $2, by their newest runs.
select unnest(ids) as run_id
from (select list(run_id) as ids from runs where job is not null group by job order by max(run_id) desc limit $1 offset $2)
