-- The verdicts of a run ($3). $4: the statuses worst first. $5: a text in its name or message. $6 status, $7 test or
-- subtest, $8 test, $9 subtest, $10 iteration, $11 order.
select seq, time, test, subtest, iteration, status, duration_ns, left(message, 1000) as message
from verdicts
where run_id = $3
    and has_words(concat_ws(' ', test, subtest, message), $5::varchar)
    and ($6::varchar is null or status = $6::varchar)
    and ($7::varchar is null or (subtest is null) = ($7::varchar = 'test'))
    and ($8::varchar is null or test = $8::varchar)
    and ($9::varchar is null or subtest = $9::varchar)
    and ($10::bigint is null or iteration = $10::bigint)
order by case $11::varchar when 'newest' then -seq when 'worst' then list_position($4::varchar[], status) end, seq
limit $1 offset $2
