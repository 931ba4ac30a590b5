FROM timing_summaries WHERE run_id = $1 ORDER BY test, name, global_size, local_size, size_bytes, unit
