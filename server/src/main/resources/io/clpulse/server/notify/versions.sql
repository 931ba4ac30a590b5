-- Every version of every alert, beside the alert's present state: older alerts first, and their versions in order.
-- The alerts view lacks those that are withdrawn.
select
    alert_id, past.version, past.kind, past.suite, past.device, past.test_count,
    past.state = 'open' as open,
    past.version = max(past.version) over (partition by alert_id) as latest,
    coalesce(present.state = 'resolved', true) as is_over,
    coalesce(present.state in ('acknowledged', 'muted'), true) as silenced,
    present.muted_until
from (
    select distinct alert_id, version, kind, suite, device, test_count, state, raised_at
    from alert_versions where kind <> 'speedup') as past
left join (select distinct alert_id, state, muted_until from alerts) as present using (alert_id)
order by min(past.raised_at) over (partition by alert_id), alert_id, past.version
