-- What tells whether alerts share a cause, as their first versions gave it, the oldest first. Those that are withdrawn
-- have no state.
select first.*, present.state
from (
    select
        alert_id, kind, suite, device, cause, raised_at, first_bad_revision, first_bad_position, last_good_position,
        min(test) as test
    from alert_versions
    where kind <> 'speedup'
    group by alert_id, kind, suite, device, cause, raised_at, first_bad_revision, first_bad_position, last_good_position, version
    qualify version = min(version) over (partition by alert_id)
) as first
left join (select distinct alert_id, state from alerts) as present using (alert_id)
order by raised_at, alert_id
