-- The timing series of a run ($3), slowest kernels first. $4: a text in its own or its test's name.
select test, source, name, global_size, local_size, size_bytes, unit, count, samples, median, p95, median_queue_ns, median_submit_ns
from timing_summaries
where run_id = $3 and has_words(concat_ws(' ', test, name, global_size, local_size), $4::varchar)
order by source <> 'launch', unit <> 'ns', median desc nulls last, test, name, global_size, local_size, size_bytes, unit
limit $1 offset $2
