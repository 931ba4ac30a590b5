-- For some causes, given as buckets ($3) and the cause of each ($4): a row for each run, and one for each failure of
-- $5 tests after the first $6.
, own as materialized (
    from urgent join (select unnest($3::varchar[]) as bucket, unnest($4::varchar[]) as cause) using (bucket)
    qualify row_number() over (partition by cause, run_id, test, subtest order by iteration) = 1
), placed as materialized (
    select
        cause, test, subtest, count(*) over (partition by cause) as test_count,
        row_number() over (partition by cause order by min(urgency), test, subtest nulls first) as place
    from own
    group by cause, test, subtest
)
select cause, run_id, arg_min_null(mark, urgency) as mark, count(*) as tests, any_value(test_count) as test_count
from own join (select cause, test_count from placed where place = 1) using (cause)
group by cause, run_id
union all by name
select own.*, place
from own join placed on own.cause = placed.cause and own.test = placed.test and own.subtest is not distinct from placed.subtest
where place > $6::bigint and place <= $6::bigint + $5::bigint
order by place, run_id
