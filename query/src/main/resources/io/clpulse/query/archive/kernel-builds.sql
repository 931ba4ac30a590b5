-- The programs that hold a kernel ($3): on each device, the latest build of each. Failed ones first, then the latest.
select *, 1 as test_count, false as behind_failure, count(*) over () as matching
from (
    from builds join (select distinct run_id, device from run_versions where ending is not null) using (run_id)
    where list_contains(kernels, $3::varchar)
    qualify row_number() over (partition by device, build_id, error order by run_id desc, seq) = 1
)
order by error is null, run_id desc, seq
limit $1 offset $2
