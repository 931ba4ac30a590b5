-- Whatever the order of the rows.
SELECT count(*), sum(hash(whole))::VARCHAR FROM %s AS whole
