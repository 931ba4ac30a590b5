-- One run of each lane for each way to end, and to be on or off the main branch.
select max(run_id) as run_id
from runs
group by suite, device, ending, base is null, on_main, if(on_main is null, branch, null)
