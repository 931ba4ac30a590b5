-- For each of some changes ($1), the last run of the build that it was judged against.
select run_id, base_run_id
from judgements
semi join (select run_id, version as run_version from latest_versions) using (run_id, run_version)
where run_id in (select unnest($1::varchar[])) and base_run_id is not null
