(FROM %s WHERE run_id IN (SELECT unnest($1::VARCHAR[])))
