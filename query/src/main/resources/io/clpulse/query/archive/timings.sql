-- The timing series of a run ($3), slowest kernels first. $4: a text in its own or its test's name.
select test, source, name, global_size, local_size, size_bytes, unit, count, median, p95, median_queue_ns, median_submit_ns
from timing_summaries
where run_id = $3 and ($4::varchar is null or contains(lower(concat_ws(chr(10), test, name)), lower($4::varchar)))
order by source <> 'launch', unit <> 'ns', median desc nulls last, test, name, global_size, local_size, size_bytes, unit
limit $1 offset $2
