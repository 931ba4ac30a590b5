-- Alerts by suite ($1), device ($2), states ($3), kinds ($4) or ids ($5): $6 of them after the first $7, each with a row
-- for its first $8 tests.
with matches as materialized (
    from alerts
    where suite = coalesce($1::varchar, suite)
        and device = coalesce($2::varchar, device)
        and list_contains($3::varchar[], state)
        and list_contains($4::varchar[], kind)
        and (len($5::varchar[]) = 0 or alert_id in (select unnest($5::varchar[])))
), page as (
    select
        alert_id,
        count(*) over () as matching,
        row_number() over (
            order by list_position(['open', 'acknowledged', 'muted', 'resolved'], state), raised_at desc, alert_id
        ) as place
    from (select distinct alert_id, state, raised_at from matches)
    qualify place > $7::bigint and place <= $7::bigint + $6::bigint
)
select
    *,
    count(*) filter (test_count > 0 and not (recovered or gone)) over (partition by alert_id) as standing_count,
    row_number() over (partition by alert_id order by recovered, gone, test, subtest nulls first, series) as test_place
from matches join page using (alert_id)
qualify test_place <= greatest(1, $8::bigint)
order by place, test_place
