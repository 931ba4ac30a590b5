-- The $3 most urgent buckets.
select
    bucket, min(urgency) as urgency, count(*) as size, min(status) as status,
    arg_min_null(message, (run_id, test)) as message, min(location) as location
from urgent
group by bucket
order by urgency, size desc, bucket
limit $3::bigint
