SELECT %s, count(*) FROM %s GROUP BY 1
