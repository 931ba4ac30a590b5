-- The values of some series, given by their tests ($3; '' for none) and ids ($4), as a flat list of place and value.
select
    left(md5([test, source, name, global_size, local_size, size_bytes::varchar, unit]::varchar), 16) as id,
    flatten(list_sort(list([place::double, median]))) as points
from points
where coalesce(test, '') in (select unnest($3::varchar[]))
group by test, source, name, global_size, local_size, size_bytes, unit
having id in (select unnest($4::varchar[]))
