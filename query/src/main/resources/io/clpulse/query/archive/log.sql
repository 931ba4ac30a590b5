-- The pieces of a run's ($1) output between two events ($2, $3): the last $5 if $4, else the first.
select seq, gzip from logs where run_id = $1 and seq > $2 and seq < $3 order by if($4::boolean, -seq, seq) limit $5
