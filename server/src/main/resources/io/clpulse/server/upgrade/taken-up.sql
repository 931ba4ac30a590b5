SELECT count(*) AS records FROM stored_taken_up
