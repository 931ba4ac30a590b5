-- A test ($1) or its subtest ($2) in each run, with its mark.
select
    run_id, result.status, flaky, executions, failures, left(message, 2000) as message, location, mark, explanation,
    result.status not in ('pass', 'warn', 'skip', 'disabled', 'not_run') as wrong
from test_summaries as result
left join (select run_id, mark, explanation from marks where test = $1 and subtest is not distinct from $2::varchar) using (run_id)
where test = $1 and subtest is not distinct from $2::varchar
