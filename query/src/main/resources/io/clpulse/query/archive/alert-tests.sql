-- The tests and series of an alert ($3), those that keep it open first, each with the run that added it.
select
    alert.test, alert.subtest, alert.series, "before", "after", recovered, gone, kernel, finding, added.run_id
from alerts as alert
join (
    select test, subtest, series, arg_min(if(version = 1, raised_run_id, run_id), version) as run_id
    from alert_versions
    where alert_id = $3
    group by all
) as added on (alert.test, alert.subtest, alert.series) is not distinct from (added.test, added.subtest, added.series)
where alert_id = $3 and test_count > 0
order by recovered, gone, alert.test, alert.subtest nulls first, alert.series
limit $1 offset $2
