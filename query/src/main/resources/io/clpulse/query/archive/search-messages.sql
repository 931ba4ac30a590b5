-- The tests with some words ($3) in a message, each in the latest such run. Alerts remember older runs.
with told as (
    select
        test, subtest, run_id,
        unnest(list_distinct(list_prepend(message, coalesce([cause.message for cause in causes], [])))) as message
    from test_summaries
    where message is not null
    union all
    select test, subtest, raised_run_id, detail
    from alerts
    where kind in ('new_failure', 'new_flake') and cause is distinct from 'various' and test_count = 1
)
select test as name, subtest, left(arg_max(message, told.run_id), 1000) as message, max(told.run_id) as run_id
from told
where told.message is not null and has_words(told.message, $3::varchar)
group by test, subtest
order by 4 desc, test, subtest nulls first
limit $1 offset $2
