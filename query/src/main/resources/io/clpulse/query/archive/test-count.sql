-- The number of tests, subtests aside, that passed or failed in some runs ($1). $2: a text in their names.
select count(distinct test) as tests
from test_summaries
where run_id in (select unnest($1::varchar[]))
    and subtest is null
    and passes + failures > 0
    and has_words(test, $2::varchar)
