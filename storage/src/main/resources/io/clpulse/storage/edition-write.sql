-- As in rewrite.sql, the row that never comes keeps every column optional.
COPY (FROM (%s) UNION ALL BY NAME SELECT NULL AS "time" WHERE random() < 0)
TO %s (FORMAT parquet, COMPRESSION zstd, PARQUET_VERSION v1, ROW_GROUP_SIZE 32768, USE_TMP_FILE false)
