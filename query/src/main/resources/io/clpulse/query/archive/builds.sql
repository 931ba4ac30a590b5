-- The programs of a run ($3), or those that a test ($4), subtest ($5) or iteration ($6) built or launched a kernel of.
-- $7: all, failed or suspect. $8: the statuses that fail.
with wrong as materialized (
    select distinct test from verdicts where run_id = $3 and list_contains($8::varchar[], status)
), used as (
    select build_id, list(distinct kernel order by kernel) as launched, bool_or(wrong.test is not null) as by_failure
    from (
        select distinct build_id, kernel, test
        from launches
        where $7::varchar <> 'failed' and run_id = $3 and build_id is not null and kernel is not null
            and ($4::varchar is null or test = $4::varchar)
            and ($5::varchar is null or subtest = $5::varchar)
            and ($6::bigint is null or iteration = $6::bigint)
    ) left join wrong using (test)
    group by build_id
), made as (
    select
        builds.*,
        error is not null or in_flight as failed,
        wrong.test is not null as in_failure,
        (($4::varchar is null or builds.test = $4::varchar)
            and ($5::varchar is null or subtest = $5::varchar)
            and ($6::bigint is null or iteration = $6::bigint)) is true as own
    from builds left join wrong on builds.test = wrong.test
    where run_id = $3
), programs as (
    select
        made.* replace (coalesce(launched, kernels) as kernels),
        count(distinct test) over alike as test_count,
        in_failure or coalesce(by_failure, false) as behind_failure
    from made left join used on made.build_id = used.build_id and not failed
    where own or used.build_id is not null
    window alike as (partition by made.build_id, api_call, error, in_flight)
    qualify row_number() over (alike order by not own, not in_failure, seq) = 1
)
select *, count(*) over () as matching
from programs
where case $7::varchar when 'failed' then failed when 'suspect' then behind_failure and not failed else true end
order by not failed, not behind_failure, seq
limit $1 offset $2
