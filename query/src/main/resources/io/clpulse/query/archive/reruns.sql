-- For each run that went wrong ($3), the runs of its build with a result for every test that it leaves in doubt: those
-- that failed or did not finish, or all of them if none did or it went wrong outside them ($4). A skip is no result for
-- a test that failed. $1: the runs of some builds. $2: their builds' numbers.
with members as (
    select unnest($1::varchar[]) as run_id, unnest($2::bigint[]) as build
), results as not materialized (
    select build, run_id, test, subtest, failures > 0 or fails_run as failed, passes + failures > 0 as tried,
        status in ('incomplete', 'not_run') as unfinished
    from test_summaries join members using (run_id)
), doubts as materialized (
    select build, run_id, test, subtest, failed
    from results
    where run_id in (select unnest($3::varchar[]))
    qualify failed or unfinished or list_contains($4::varchar[], run_id)
        or not bool_or(failed or unfinished) over (partition by run_id)
), answers as (
    select doubts.run_id, other.run_id as rerun, count(*) as tests
    from doubts
    join results as other
        on doubts.build = other.build and doubts.test = other.test and doubts.subtest is not distinct from other.subtest
    where other.tried or not (doubts.failed or other.unfinished)
    group by all
)
select run_id, list(rerun) filter (rerun is not null) as reruns
from (select run_id, count(*) as tests from doubts group by run_id)
left join answers using (run_id, tests)
group by run_id
