-- The verdicts of some runs ($1) with some statuses ($2), each with its bucket: a first, cheap grouping that masks only
-- numbers which cannot be error codes. A subtest's failure stands for its test's. It opens the queries that read "failures".
with wrong as materialized (
    select run_id, test, subtest, iteration, status, left(message, 2000) as message, location, rerun, seq
    from verdicts
    where list_contains($1::varchar[], run_id) and list_contains($2::varchar[], status)
), failures as (
    select *, hash(status, location, regexp_replace(message, '0x[0-9a-f]+|\d+\.\d+|([^-\d])\d{3,}', '\10', 'g')) as bucket
    from wrong
    anti join (select run_id, test, iteration, status from wrong where subtest is not null) as part
        on wrong.subtest is null and wrong.run_id = part.run_id and wrong.test = part.test
            and wrong.iteration = part.iteration and wrong.status = part.status
)
