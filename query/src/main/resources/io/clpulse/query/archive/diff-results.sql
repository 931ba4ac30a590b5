-- Tests whose result differs between two sets of runs. The runs come as lists: $1 id, $2 side (0 before, 1 after),
-- $3 its pair, which stands for lanes and arguments, $6 the pair of those lanes' runs whose arguments were not recorded.
-- Such a run's test joins each pair that has the test. Each kind of change gives its total, and $4 rows after the first $5.
with chosen as (
    select unnest($1::varchar[]) as run_id, unnest($2::bigint[]) as side, unnest($3::bigint[]) as pair,
        unnest($6::bigint[]) as unrecorded
), variants as materialized (
    select distinct unrecorded as pair, test, pair as variant
    from test_summaries join chosen using (run_id)
    where unrecorded not in (-1, pair)
), statuses as (
    select ['disabled', 'skip', 'not_run', 'incomplete', 'pass', 'warn', 'unexpected_pass', 'expected_fail', 'fail', 'timeout', 'crash'] as by_weight
), results as not materialized (
    select
        side, coalesce(variant, pair) as pair, test, subtest, passes, failures, message,
        list_position(by_weight, status::varchar) as weight
    from test_summaries join chosen using (run_id) left join variants using (pair, test), statuses
), sides as (
    select
        pair, test, subtest,
        max(weight) filter (side = 0) as weight_before,
        max(weight) filter (side = 1) as weight_after,
        bool_or(side = 0 and passes > 0) as passed_before,
        bool_or(side = 0 and failures > 0) as failed_before,
        bool_or(side = 1 and passes > 0) as passes_now,
        bool_or(side = 1 and failures > 0) as fails_now
    from results
    group by all
), changes as materialized (
    select
        pair, test, subtest,
        by_weight[weight_before] as before,
        by_weight[weight_after] as after,
        case
            when fails_now and not passes_now and (passed_before or not failed_before) then 'new_failure'
            when fails_now and passes_now and not (failed_before and passed_before) then 'new_flake'
            when failed_before and passes_now and not fails_now then 'fixed'
            when (passed_before or failed_before) and coalesce(after, 'not_run') in ('not_run', 'incomplete') then 'missing'
            when (passed_before or failed_before) and after in ('skip', 'disabled') then 'newly_skipped'
            when before is null then 'added'
            when before <> after then 'changed'
        end as change,
        failed_before and not (passes_now or fails_now) as untried
    from sides, statuses
    where change is not null
), listed as (
    -- A test and its subtests are one change: the subtests show a new result, and the test that it came or went.
    select changes.*
    from changes
    anti join (select * from changes where subtest is not null and change not in ('missing', 'added')) as part
        on changes.subtest is null and changes.pair = part.pair and changes.test = part.test
        and changes.change = part.change and changes.after = part.after
    anti join (select * from changes where subtest is null) as whole
        on changes.subtest is not null and changes.pair = whole.pair and changes.test = whole.test
        and ((changes.change = 'missing' and whole.change in ('missing', 'newly_skipped'))
            or (changes.change = 'added' and whole.change = 'added'))
    -- A test is not fixed by skipping or removing the subtest that failed.
    anti join (select * from changes where subtest is not null and untried) as dropped
        on changes.subtest is null and changes.change = 'fixed' and changes.pair = dropped.pair and changes.test = dropped.test
), ranked as materialized (
    select
        *,
        count(*) over (partition by change) as total,
        row_number() over (partition by change order by pair, test, subtest nulls first) as place
    from listed
    qualify place = 1 or (place > $5::bigint and place <= $5::bigint + $4::bigint)
)
select ranked.*, arg_max(left(results.message, 1000), results.weight) as message
from ranked
left join results
    on results.side = 1 and ranked.pair = results.pair and ranked.test = results.test and ranked.subtest is not distinct from results.subtest
group by all
order by place
