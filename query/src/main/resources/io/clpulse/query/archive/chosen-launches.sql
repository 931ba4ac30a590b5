-- The launches of a run ($1). $2 test, $3 subtest, $4 iteration, $5 only those outside tests, $6 words in their kernel,
-- command or sizes. It opens the queries that read "chosen".
with chosen as not materialized (
    from launches
    where run_id = $1
        and ($2::varchar is null or test = $2::varchar)
        and ($3::varchar is null or subtest = $3::varchar)
        and ($4::bigint is null or iteration = $4::bigint)
        and (test is null or not $5::boolean)
        and has_words(concat_ws(' ', kernel, command, global_size, local_size), $6::varchar)
)
