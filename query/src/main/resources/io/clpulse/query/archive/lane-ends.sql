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
), newest as materialized (
    -- As one list for each lane, since a join on so many alternatives would set every run against every lane.
    select suite, device, list({position: position, revision: revision, job: job, fingerprint: fingerprint, log_digest: log_digest}) as lasts
    from placed
    where run_id in (select ids[1] from ends)
    group by suite, device
), paired as (
    select run_id, position, revision, job, fingerprint, log_digest, unnest(lasts) as last
    from placed join newest using (suite, device)
)
select unnest(ids) as run_id from ends
union
select run_id
from paired
where if(
        last.position is null and last.revision is null,
        job = last.job,
        position is not distinct from last.position and revision is not distinct from last.revision)
    or log_digest in (last.log_digest, last.fingerprint)
    or fingerprint = last.log_digest
    or starts_with(fingerprint, last.fingerprint)
    or starts_with(last.fingerprint, fingerprint)
