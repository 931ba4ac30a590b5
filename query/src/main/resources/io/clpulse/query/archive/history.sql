-- A test ($4) or its subtest ($5) in some runs ($3, oldest first), newest first.
with chosen as (
    select unnest($3::varchar[]) as run_id, generate_subscripts($3::varchar[], 1) as place
)
select run_id, status, executions, failures, flaky, median_duration_ns
from chosen join test_summaries using (run_id)
where test = $4 and subtest is not distinct from $5::varchar
order by place desc
limit $1 offset $2
