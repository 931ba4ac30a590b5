-- Where the programs of a run ($3) died, once for each test and place. $4 test, $5 subtest, $6 iteration. A death shows
-- with its test and with any of the test's subtests, since only one of their verdicts may tell of it.
with deaths as (
    select seq, test, subtest, iteration, message, api_call, stack from verdicts where run_id = $3
    union all
    select seq, test, null, null, message, api_call, stack from notices where run_id = $3
), places as (
    select *, count(distinct coalesce(iteration, -seq)) over place as count
    from deaths
    where coalesce(api_call, stack) is not null
        and ($4::varchar is null or test = $4::varchar)
        and ($5::varchar is null or subtest is null or subtest = $5::varchar)
        and ($6::bigint is null or iteration is null or iteration = $6::bigint)
    window place as (partition by test, api_call, stack)
    qualify seq = min(seq) over place
)
select *, count(*) over () as matching
from places
order by seq
limit $1 offset $2
