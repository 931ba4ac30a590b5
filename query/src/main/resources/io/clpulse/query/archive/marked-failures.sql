-- Each failed test of a run and bucket, with its mark. In a marked run, nothing excuses a failure that has none.
, marked as (
    select
        failed.*, explanation, since_run_id, since_position, since_revision,
        coalesce(mark::varchar, if(failed.status = 'expected_fail', 'known', if(judged.run_id is null, null, 'new'))) as mark
    from (
        select
            bucket::varchar as bucket, run_id, test, subtest, min(iteration) as iteration, min(status)::varchar as status,
            arg_min_null(message, seq) as message, min(location) as location
        from failures
        group by failures.bucket, run_id, test, subtest
    ) as failed
    left join marks
        on failed.run_id = marks.run_id and failed.test = marks.test and failed.subtest is not distinct from marks.subtest
    left join (
        select run_id
        from judgements semi join (select run_id, version as run_version from latest_versions) using (run_id, run_version)
        where first_marks is not null
    ) as judged on failed.run_id = judged.run_id
), urgent as (
    select *, list_position(['new', 'none', 'known', 'flaky'], coalesce(mark, 'none')) as urgency from marked
)
