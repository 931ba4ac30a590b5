-- The lanes that a build can expect: those of the build before it, or of most of the five before, with the fewest runs
-- that each had. Earlier builds share a lane with it ($1 suites, $2 devices), are changes if it is one ($3), and come
-- before its first run ($4) or its position ($5). $6: builds are jobs. $7: its own label.
with earlier as materialized (
    select distinct
        run_id, coalesce(suite, 'unknown') as suite, coalesce(device, 'unknown') as device, position,
        if($6::boolean, job, coalesce(revision, position::varchar)) as label
    from run_versions
    where ending is not null and (base is not null or on_main is false) = $3::boolean
        and coalesce(position < $5::bigint, run_id < $4::varchar)
), latest as materialized (
    select label, row_number() over (order by max(position) filter ($5::bigint is not null) desc nulls last, max(run_id) desc) as age
    from earlier semi join (select unnest($1::varchar[]) as suite, unnest($2::varchar[]) as device) using (suite, device)
    where label <> $7::varchar
    group by label
    qualify age <= 5
)
select suite, device, min(parts) as parts
from (select suite, device, age, count(*) as parts from earlier join latest using (label) group by all)
group by suite, device
having min(age) = 1 or 2 * count(*) > (select count(*) from latest)
order by suite, device
