-- The kernels with some words ($3) in their names.
select name, null::varchar as subtest, null::varchar as message, run_id
from (select name, max(run_id) as run_id from timing_summaries where source = 'launch' group by name)
where has_words(name, $3::varchar)
order by len(name), name
limit $1 offset $2
