-- The entry of each of some tests ($2) in a lane's runs ($1), where it is named ENTRY@test and the entry is no test itself.
with results as (select test, program from test_summaries where run_id in (select unnest($1::varchar[])))
select distinct test, program as entry
from results
where test in (select unnest($2::varchar[]))
    and starts_with(test, program || '@')
    and program not in (select test from results)
