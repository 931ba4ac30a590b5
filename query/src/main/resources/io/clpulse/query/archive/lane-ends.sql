-- Among others, the last $2 runs of each lane on its main branch and off it, and all that may be one build with the very
-- last of either. A run that does not say where it is goes by its branch, if that has a main branch's name ($1) in it.
with placed as materialized (
    select
        run_id, suite, device, position, revision, job, fingerprint, log_digest, on_main,
        case when on_main is null and regexp_matches(coalesce(branch, ''), '^$|' || $1::varchar) then coalesce(branch, '') end
            as main_name,
        (position is not null, coalesce(position, 0), coalesce(started_at, last_event_at), run_id) as place
    from runs
    where base is null
), ends as materialized (
    select arg_max(run_id, place, $2::bigint) as ids from placed group by suite, device, on_main, main_name
), newest as (
    from placed where run_id in (select ids[1] from ends)
)
select unnest(ids) as run_id from ends
union
select other.run_id
from placed as other join newest using (suite, device)
where if(
        newest.position is null and newest.revision is null,
        other.job = newest.job,
        other.position is not distinct from newest.position and other.revision is not distinct from newest.revision)
    or other.log_digest in (newest.log_digest, newest.fingerprint)
    or other.fingerprint = newest.log_digest
    or starts_with(other.fingerprint, newest.fingerprint)
    or starts_with(newest.fingerprint, other.fingerprint)
