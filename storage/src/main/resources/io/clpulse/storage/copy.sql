COPY (FROM query(%s)) TO %s (FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false)
