-- The devices of an alert's ($1) suite that are not judged at the revision that raised it, though they have a run of it
-- or had one of its last good revision.
with alert as (
    select suite, coalesce(raised_revision, raised_position::varchar) as raised,
        coalesce(last_good_revision, last_good_position::varchar) as good
    from alert_versions
    where alert_id = $1
    order by version
    limit 1
), labelled as (
    select distinct alert.suite, coalesce(device, 'unknown') as device, run_id, coalesce(revision, position::varchar) = raised as current
    from run_versions as run
    join alert on coalesce(run.suite, 'unknown') = alert.suite and coalesce(revision, position::varchar) in (raised, good)
    where base is null and on_main is not false and raised is not null and (device is not null or ending is not null)
)
select suite, device, bool_or(current and judged.run_id is null) as running
from labelled left join (select distinct run_id from stored_judgements) as judged on labelled.run_id = judged.run_id
group by suite, device
having running or not bool_or(current)
order by device
