SELECT count(*) AS "rows", min(time) AS "first", max(time) AS "last"
FROM read_parquet(?, hive_partitioning = false)
HAVING count(*) > 0
