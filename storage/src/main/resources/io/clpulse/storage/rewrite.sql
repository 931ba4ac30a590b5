-- Most tables begin with run_id and seq. In that order a run lies in few row groups, and its stamps encode well.
COPY (FROM %s ORDER BY %s)
TO %s (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION %s, ROW_GROUP_SIZE 32768)
