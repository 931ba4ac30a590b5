-- One run's failures by test and by bucket. A bucket gives its totals and its first $3 tests, the excused ones last:
-- $4 their tests, $5 their subtests or ''.
, tests as (
    select bucket, test, subtest, count(*) as failures, min(seq) as seq
    from failures
    group by all
), excused as (
    select distinct * from (select unnest($4::varchar[]) as test, nullif(unnest($5::varchar[]), '') as subtest)
), ranked as (
    select
        tests.*,
        row_number() over (partition by bucket order by excused.test is not null, seq) as place,
        sum(failures) over (partition by bucket) as bucket_failures,
        count(*) over (partition by bucket) as bucket_tests
    from tests
    left join excused on tests.test = excused.test and tests.subtest is not distinct from excused.subtest
    qualify place <= $3::integer
), shown as materialized (
    select * from ranked where place = 1
    union all
    (select * from ranked where place > 1 order by place, seq limit 10000)
)
select
    shown.bucket::varchar as bucket, shown.test, shown.subtest, shown.place, shown.failures, shown.seq,
    bucket_failures::bigint as bucket_failures, bucket_tests,
    min(status) as status,
    arg_min_null(message, failures.seq) as message,
    min(location) as location,
    arg_min_null(rerun, failures.seq) as rerun,
    min(iteration, 100) as iterations
from shown
join failures on shown.bucket = failures.bucket and shown.test = failures.test and shown.subtest is not distinct from failures.subtest
group by all
order by shown.seq
