-- The launches of a run ($3), in order. $4 test, $5 subtest, $6 iteration. A device's stamps can be too large for a
-- JSON reader's numbers, so they count from the earliest on the page.
with page as (
    select *, least(queued_ns, submit_ns, start_ns, end_ns) as earliest
    from launches
    where run_id = $3
        and ($4::varchar is null or test = $4::varchar)
        and ($5::varchar is null or subtest = $5::varchar)
        and ($6::bigint is null or iteration = $6::bigint)
    order by seq
    limit $1 offset $2
)
select
    seq, test, subtest, iteration, command, kernel, global_size, local_size, size_bytes,
    try(queued_ns - origin) as queued_ns, try(submit_ns - origin) as submit_ns,
    try(start_ns - origin) as start_ns, try(end_ns - origin) as end_ns,
    device_ns, error, warmup, in_flight
from (select *, min(earliest) over () as origin from page)
order by seq
