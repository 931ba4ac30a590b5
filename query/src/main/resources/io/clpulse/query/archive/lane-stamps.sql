-- Each lane, with a text that changes whenever its history or its steps in time do. Open runs and plain changes are no
-- part of its history.
with history as (
    select
        suite, device,
        sum(hash(concat_ws(' ', run_id, version, amendment))) filter (ending is not null and base is null and on_main is not false)
            as run_hash
    from (select run_id, version, suite, device, ending, base, on_main from runs)
    left join (select run_id, max(amendment) as amendment from amendments group by run_id) using (run_id)
    group by suite, device
), steps as (
    select suite, device, sum(hash(concat_ws(' ', alert_id, version))) as step_hash
    from stored_alert_versions
    where kind in ('slowdown', 'device_slowdown', 'speedup')
    group by suite, device
)
select suite, device, concat(run_hash, '/', step_hash) as stamp
from history left join steps using (suite, device)
order by suite, device
