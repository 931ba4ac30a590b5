-- The tests and subtests with some words ($3) in their names. A subtest must add one of them.
select test as name, subtest, null::varchar as message, run_id
from (select test, subtest, max(run_id) as run_id from test_summaries group by all)
where has_words(concat_ws(' ', test, subtest), $3::varchar) and (subtest is null or not has_words(test, $3::varchar))
order by lower(test) <> lower(trim($3::varchar)), len(test), test, subtest nulls first
limit $1 offset $2
