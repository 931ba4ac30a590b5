-- The steps that were found in a lane ($1 suite, $2 device) as its runs arrived.
select test, series, before, after, first_bad_run_id, kind <> 'speedup' as slower
from alert_versions
where suite = $1 and device = $2 and kind in ('slowdown', 'device_slowdown', 'speedup') and before > 0 and after > 0
qualify version = max(version) over (partition by alert_id) and not withdrawn
order by alert_id
