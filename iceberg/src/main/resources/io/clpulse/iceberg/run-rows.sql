FROM runs
WHERE epoch_ms(time) // 86400000 BETWEEN $1 AND $2 AND run_id IN (SELECT unnest($3::VARCHAR[]))
ORDER BY run_id
