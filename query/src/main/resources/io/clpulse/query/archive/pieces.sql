-- What a run ($1) gave of some evidence: that with these hashes ($2), or whose hash starts so ($3). A run can give a
-- piece twice.
select hash, max(size_bytes) as size_bytes, flatten(list(states)) as states, sum(sent_bytes)::bigint as sent_bytes
from (
    select
        hash, max(size_bytes) as size_bytes, list(distinct state) as states,
        max(case state when 'sent' then chunk_bytes else 0 end) as sent_bytes
    from evidence_chunks
    where run_id = $1 and (hash in (select unnest($2::varchar[])) or starts_with(hash, $3::varchar))
    group by hash, first_byte
)
group by hash
