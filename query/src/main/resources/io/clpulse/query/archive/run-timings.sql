-- Of a run's ($1) launches and of its measurements, the $2 series that took the most time.
select
    *,
    count(*) over (partition by source) as total,
    row_number() over (
        partition by source
        order by unit <> 'ns', median * count desc nulls last, test, name, global_size, local_size, size_bytes
    ) as place
from timing_summaries
where run_id = $1
qualify place <= $2::bigint
order by source, place
