-- Most tables begin with run_id and seq. In that order a run lies in few row groups, and its stamps encode well.
COPY (FROM %s ORDER BY 1, 2, 3)
TO %s (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION v2)
