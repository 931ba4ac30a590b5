-- For each test of an alert ($3), the most telling finding of the runs that raised or changed it, the latest first.
with cited as (
    select distinct test, unnest([run_id, first_bad_run_id, raised_run_id]) as run_id
    from alert_versions
    where alert_id = $3 and kind in ('new_failure', 'new_flake') and not recovered
), best as (
    from findings semi join cited using (run_id, test)
    qualify row_number() over (partition by test order by kind = 'none', time desc, seq desc) = 1
)
select *, count(*) over () as matching
from best
order by kind = 'none', test
limit $1 offset $2
