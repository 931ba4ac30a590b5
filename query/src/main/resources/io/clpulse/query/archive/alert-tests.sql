-- The tests and series of an alert ($3), those that keep it open first.
select test, subtest, series, "before", "after", recovered, gone, kernel, finding
from alerts
where alert_id = $3 and test_count > 0
order by recovered, gone, test, subtest nulls first, series
limit $1 offset $2
