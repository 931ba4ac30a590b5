-- The order and the encodings of that release's compaction.
COPY (SELECT %s FROM read_parquet([%s], hive_partitioning = false) ORDER BY 1, 2, 3)
TO %s (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION v2)
