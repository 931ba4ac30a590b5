-- The series of some tests ($3), and the first $4 of the others: those with a history, and there the slowest kernels.
, series as materialized (
    select test, source, name, global_size, local_size, size_bytes, unit, arg_max(median, place) as latest,
        count(*) = 1 as lone
    from points
    group by all
), named as not materialized (
    select *, left(md5([test, source, name, global_size, local_size, size_bytes::varchar, unit]::varchar), 16) as id
    from series
)
select *, (select count(*) from series) as total
from (
    select * from named where coalesce(test, '') in (select unnest($3::varchar[]))
    union
    (select * from named order by lone, source <> 'launch', unit <> 'ns', latest desc, id limit $4::bigint)
)
