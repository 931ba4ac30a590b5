-- The unresolved alerts that some tests ($1) keep open by failing.
select distinct alert_id, suite, device, test, cause, state, owner, bug
from alerts
where state <> 'resolved' and kind in ('new_failure', 'new_flake') and not (recovered or gone)
    and test in (select unnest($1::varchar[]))
order by alert_id
