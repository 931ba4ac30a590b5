-- The ids of the last $1 runs with a row in a view that passes the filters of history/runs.sql: $2 suite, $3 device,
-- $4 job, $5 revision, $6 branch, $7 outcome, $8 a text in its labels.
select distinct run_id
from (
    select
        run_id, coalesce(suite, 'unknown') as suite, coalesce(device, 'unknown') as device, job, revision, branch, outcome,
        source, host, driver_version
    from %s
)
where ($2::varchar is null or suite = $2::varchar)
    and ($3::varchar is null or device = $3::varchar)
    and ($4::varchar is null or job = $4::varchar)
    and ($5::varchar is null or revision = $5::varchar)
    and ($6::varchar is null or branch = $6::varchar)
    and ($7::varchar is null or outcome = $7::varchar)
    and ($8::varchar is null or contains(
        lower(concat_ws(chr(10), run_id, source, job, suite, host, device, driver_version, revision, branch)),
        lower($8::varchar)))
order by run_id desc
limit $1::bigint
