-- The ids of the alerts that start with $1.
select distinct alert_id from alerts where starts_with(alert_id, $1::varchar)
