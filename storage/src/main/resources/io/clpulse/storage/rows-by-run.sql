SELECT run_id, count(*) FROM %s GROUP BY run_id
