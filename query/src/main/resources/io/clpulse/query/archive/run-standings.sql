-- How many results of a run ($1) have each standing.
select status, fails_run, flaky, count(*) as results from test_summaries where run_id = $1 group by all
