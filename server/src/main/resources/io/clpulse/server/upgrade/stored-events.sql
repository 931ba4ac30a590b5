-- The rows of a run ($1) in one table of events, from one seq ($2) to another ($3).
FROM stored_%s WHERE run_id = $1 AND seq BETWEEN $2 AND $3
