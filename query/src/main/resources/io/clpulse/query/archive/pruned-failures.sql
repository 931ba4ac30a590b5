-- Runs a query with a stand-in for the verdicts that went wrong: a row for each failure that a summary counts. Only the
-- first iterations are known, and the order is that of the names.
with verdicts as not materialized (
    select
        run_id, test, subtest, status, message, location, rerun,
        coalesce(failed_iterations[failure], executions)::integer as iteration,
        row_number() over (partition by run_id order by test, subtest nulls first, failure) as seq
    from (
        select *, unnest(generate_series(1, greatest(failures, 1))) as failure
        from test_summaries
        where status not in ('pass', 'warn', 'skip', 'disabled')
    )
)
from (
%s
)
