-- The ids of the last $8 runs with a row in a view that passes the filter.
SELECT DISTINCT run_id FROM %s WHERE
%s
ORDER BY run_id DESC
LIMIT $8::BIGINT
