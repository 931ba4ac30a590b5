SELECT string_agg('"' || column_name || '"', ', ') FROM (DESCRIBE FROM read_parquet(%s, hive_partitioning = false))
