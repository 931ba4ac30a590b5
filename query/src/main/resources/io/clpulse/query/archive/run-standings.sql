-- How many results of a run ($1) have each standing.
select status, fails_run, flaky, mark, count(*) as results
from test_summaries as result
left join (select test, subtest, mark from marks where run_id = $1) as marked
    on result.test = marked.test and result.subtest is not distinct from marked.subtest
where run_id = $1
group by all
