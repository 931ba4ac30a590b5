-- The tests of a run ($3) that ran more than once, flaky ones first, in at most 50 columns. A cell is the worst of its
-- iterations. $4: a text in the test's name. $5: the statuses worst first. $6: those that pass. $7: those that fail.
with own as materialized (
    select test, iteration, status from verdicts where run_id = $3 and subtest is null
), scale as (
    select greatest(1, ceil(max(iteration) / 50))::integer as iterations_per_cell from own
), page as (
    select
        test,
        count(*) as executions,
        count(*) filter (list_contains($7::varchar[], status)) as failures,
        failures > 0 and bool_or(list_contains($6::varchar[], status)) as flaky
    from own
    where has_words(test, $4::varchar)
    group by test
    having max(iteration) > 1
    order by flaky desc, failures desc, test
    limit $1 offset $2
), cells as (
    select
        test,
        (iteration - 1) // iterations_per_cell as place,
        arg_min({iteration: iteration, status: status}, (list_position($5::varchar[], status), iteration)) as worst
    from own semi join page using (test), scale
    group by all
)
select
    test, executions, failures, flaky, iterations_per_cell,
    list({'column': place, iteration: worst.iteration, status: worst.status} order by place) as cells
from page join cells using (test), scale
group by all
order by flaky desc, failures desc, test
