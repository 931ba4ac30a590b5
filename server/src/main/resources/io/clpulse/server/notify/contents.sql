-- Some versions of alerts, given as lists of ids ($1) and version numbers ($2), each with a row for its first $3 tests.
with wanted as (
    select unnest($1::varchar[]) as alert_id, unnest($2::integer[]) as version, generate_subscripts($1::varchar[], 1) as place
)
-- Those that still stand come first, then those that are gone.
select *, row_number() over (partition by place order by recovered or gone, not gone, test, subtest nulls first, series) as test_place
from alert_versions join wanted using (alert_id, version)
qualify test_place <= $3::integer
order by place, test_place
