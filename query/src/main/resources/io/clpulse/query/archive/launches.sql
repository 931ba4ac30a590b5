-- $7 of them after the first $8, in an order ($9). A device's stamps can be too large for a JSON reader's numbers, so
-- they count from the earliest on the page.
, page as (
    select
        *, least(queued_ns, submit_ns, start_ns, end_ns) as earliest,
        case $9::varchar when 'slowest' then -device_ns when 'newest' then -seq
            when 'failed' then (error is null and not in_flight)::integer end as turn
    from chosen
    order by turn nulls last, seq
    limit $7 offset $8
)
select
    seq, test, subtest, iteration, command, kernel, global_size, local_size, size_bytes,
    try(queued_ns - origin) as queued_ns, try(submit_ns - origin) as submit_ns,
    try(start_ns - origin) as start_ns, try(end_ns - origin) as end_ns,
    device_ns, error, warmup, in_flight
from (select *, min(earliest) over () as origin from page)
order by turn nulls last, seq
