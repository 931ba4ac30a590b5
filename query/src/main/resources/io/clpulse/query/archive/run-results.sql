-- The first $2 results of a run ($1).
with wrong as (
    select test, subtest, status, arg_min_null(output, seq) as output, arg_min_null(duration_ns, seq) as duration_ns
    from verdicts
    where run_id = $1 and status in ('fail', 'crash', 'timeout', 'incomplete')
    group by all
)
select
    result.test, result.subtest, result.status, fails_run, flaky, executions, failures, message, location, rerun, output,
    mark, reason, explanation,
    if(failures > 0, failed_iterations, null) as failed_iterations,
    coalesce(median_duration_ns, duration_ns) as duration_ns
from test_summaries as result
left join wrong on result.test = wrong.test and result.subtest is not distinct from wrong.subtest and result.status = wrong.status
left join (select test, subtest, mark, reason, explanation from marks where run_id = $1) as marked
    on result.test = marked.test and result.subtest is not distinct from marked.subtest
where run_id = $1
order by fails_run desc, result.status in ('pass', 'warn', 'skip', 'disabled'), result.test, result.subtest nulls first
limit $2::bigint
