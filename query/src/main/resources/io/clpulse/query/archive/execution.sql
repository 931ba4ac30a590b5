-- One verdict of a run ($1) for a test ($2) or its subtest ($3): that of an iteration ($4), else the first of the worst.
-- $5: the statuses worst first. $6: those that pass. $7: those that fail.
with own as materialized (
    select seq, subtest, iteration, status from verdicts where run_id = $1 and test = $2
), tally as (
    select
        count(*) as executions,
        count(*) filter (list_contains($7::varchar[], status)) as failures,
        failures > 0 and bool_or(list_contains($6::varchar[], status)) as flaky,
        arg_min(seq, (list_position($5::varchar[], status), seq)) filter (iteration = coalesce($4::bigint, iteration)) as seq
    from own
    where subtest is not distinct from $3::varchar
)
select
    test, subtest, iteration, status, duration_ns, message, location, output, parameters, rerun, retry, declared_flake,
    lenient, executions, failures, flaky,
    (select count(own.subtest) from own where own.iteration = verdict.iteration) as subtests
from verdicts as verdict join tally using (seq)
where run_id = $1 and test = $2
