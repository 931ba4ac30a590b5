-- Every version of every alert, beside the alert's present state: older alerts first, and their versions in order.
select
    alert_id, past.version, past.kind, past.suite, past.device, past.test_count,
    past.state = 'open' as open,
    past.version = present.version as latest,
    present.state = 'resolved' as is_over,
    present.state in ('acknowledged', 'muted') as silenced
from (select distinct alert_id, version, kind, suite, device, test_count, state from alert_versions) as past
join (select distinct alert_id, version, state, raised_at from alerts) as present using (alert_id)
order by present.raised_at, alert_id, past.version
