-- What failed executions of a run ($1) launched, beside passing executions of the same tests there or, for a test with
-- none, in the run before, which is the only other in sight. The failures come as lists:
-- $2 group, $3 test, $4 subtest or '', $5 iteration.
-- A row has a group's totals (level 7), a kernel's (3), or those of one of its sizes (0).
with failed as materialized (
    select
        unnest($2::bigint[]) as failure_group, unnest($3::varchar[]) as test,
        nullif(unnest($4::varchar[]), '') as subtest, unnest($5::bigint[]) as iteration
), passed as (
    select members.failure_group, run_id, verdicts.test, verdicts.subtest, iteration
    from verdicts
    join (select distinct failure_group, test, subtest from failed) as members
        on verdicts.test = members.test and verdicts.subtest is not distinct from members.subtest
    where list_position(['pass', 'warn'], status) > 0
    qualify run_id = $1 or not bool_or(run_id = $1) over (partition by verdicts.test, verdicts.subtest)
), executions as materialized (
    select *, row_number() over () as execution
    from (
        select failure_group, $1 as run_id, test, subtest, iteration, true as failing from failed
        union all
        select *, false from passed
    )
), launched as (
    select distinct run_id, test, subtest, iteration, coalesce(kernel, command) as name, global_size, local_size, error, in_flight
    from launches
    where test in (select test from failed)
)
select
    failure_group, name, global_size, local_size,
    grouping(name, global_size, local_size) as level,
    count(distinct execution) filter (failing) as failing_executions,
    count(distinct execution) filter (not failing) as passing_executions,
    count(distinct execution) filter (failing and in_flight) as in_flight_executions,
    list(distinct error) filter (failing and error is not null) as errors
from executions
left join launched
    on executions.run_id = launched.run_id and executions.test = launched.test and executions.iteration = launched.iteration
    and (executions.subtest is null or executions.subtest = launched.subtest)
group by grouping sets ((failure_group), (failure_group, name), (failure_group, name, global_size, local_size))
having level = 7 or (name is not null and failing_executions > 0)
qualify row_number() over (
    partition by failure_group, level, if(level = 0, name, null)
    order by in_flight_executions desc, failing_executions desc, passing_executions, name, global_size, local_size
) <= 20
order by failure_group, level, in_flight_executions desc, failing_executions desc, passing_executions, name, global_size, local_size
