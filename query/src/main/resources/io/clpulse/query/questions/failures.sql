-- The verdicts of a run ($1) with some statuses ($4), by test and by bucket: a first, cheap grouping that masks only
-- numbers which cannot be error codes. A bucket gives its totals and its first $3 tests, those that did not fail in
-- the run before ($2) first.
with wrong as materialized (
    select test, subtest, iteration, status, left(message, 2000) as message, location, rerun, retry, declared_flake, seq
    from verdicts
    where run_id = $1 and list_contains($4::varchar[], status)
), failures as (
    select *, hash(status, location, regexp_replace(message, '0x[0-9a-f]+|\d+\.\d+|([^-\d])\d{3,}', '\10', 'g')) as bucket
    from wrong
    anti join (select test, iteration, status from wrong where subtest is not null) as part
        on wrong.subtest is null and wrong.test = part.test and wrong.iteration = part.iteration and wrong.status = part.status
), tests as (
    select bucket, test, subtest, count(*) as failures, min(seq) as seq
    from failures
    group by all
), failed_before as (
    select test, subtest from test_summaries where run_id = $2::varchar and failures > 0
), ranked as (
    select
        tests.*,
        row_number() over (partition by bucket order by failed_before.test is not null, seq) as place,
        sum(failures) over (partition by bucket) as bucket_failures,
        count(*) over (partition by bucket) as bucket_tests
    from tests
    left join failed_before on tests.test = failed_before.test and tests.subtest is not distinct from failed_before.subtest
    qualify place <= $3::integer
), shown as materialized (
    select * from ranked where place = 1
    union all
    (select * from ranked where place > 1 order by place, seq limit 10000)
), tallies as (
    select
        test,
        subtest,
        count(*) filter (status in ('pass', 'warn', 'unexpected_pass')) as run_passes,
        count(*) filter (status in ('fail', 'crash', 'timeout', 'expected_fail')) as run_failures,
        bool_or(retry) as retried
    from verdicts
    where run_id = $1 and test in (select test from shown)
    group by all
)
select
    shown.bucket::varchar as bucket, shown.test, shown.subtest, shown.place, shown.failures, shown.seq,
    bucket_failures::bigint as bucket_failures, bucket_tests, run_passes, run_failures, retried,
    min(status) as status,
    arg_min_null(message, failures.seq) as message,
    min(location) as location,
    arg_min_null(rerun, failures.seq) as rerun,
    bool_or(declared_flake) as declared_flake,
    min(iteration, 100) as iterations
from shown
join failures on shown.bucket = failures.bucket and shown.test = failures.test and shown.subtest is not distinct from failures.subtest
join tallies on shown.test = tallies.test and shown.subtest is not distinct from tallies.subtest
group by all
order by shown.seq
