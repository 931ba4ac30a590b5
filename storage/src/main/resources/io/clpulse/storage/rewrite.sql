-- Most tables begin with run_id and seq. In that order a run lies in few row groups, and its stamps encode well.
-- DuckDB declares a column required if it can prove it free of nulls. The row that never comes keeps all optional.
COPY (FROM (FROM %s UNION ALL BY NAME SELECT NULL AS "%s" WHERE random() < 0) ORDER BY %s)
TO %s (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION %s, ROW_GROUP_SIZE 32768)
