-- The runs that raised or changed an alert ($1).
select distinct unnest([run_id, first_bad_run_id, raised_run_id]) as run_id from alert_versions where alert_id = $1
