-- A row for each broken promise.
WITH stored AS (
    SELECT run_id, count(*) AS copies, count(DISTINCT seq) AS seqs, max(seq) AS top_seq FROM events GROUP BY run_id),
recounted_runs AS (
    SELECT run_id, top_seq,
        (SELECT count(*) FROM launches WHERE run_id = stored.run_id) AS launches,
        (SELECT count(*) FROM verdicts WHERE run_id = stored.run_id AND status = 'pass') AS passes,
        (SELECT count(*) FROM verdicts WHERE run_id = stored.run_id AND status = 'fail') AS failures
    FROM stored),
summarised_runs AS (
    SELECT run_id, last_seq, launches, coalesce(test_counts['pass'], 0), coalesce(test_counts['fail'], 0)
    FROM runs WHERE outcome <> 'running'),
recounted_tests AS (SELECT run_id, test, count(*), count(*) FILTER (status = 'fail') FROM verdicts GROUP BY ALL),
summarised_tests AS (SELECT run_id, test, executions, failures FROM test_summaries),
recounted_series AS (SELECT run_id, test, kernel, count(*) FROM launches GROUP BY ALL),
summarised_series AS (SELECT run_id, test, name, count FROM timing_summaries),
-- No test recovers, so a test that has passed and then failed in a lane is one cause.
causes AS (
    SELECT suite, device, test FROM verdicts JOIN runs USING (run_id) WHERE ending = 'completed' GROUP BY ALL
    HAVING min(position) FILTER (status = 'pass') < max(position) FILTER (status = 'fail')),
violations (rule, place) AS (
    SELECT 'lost events', run_id FROM accepted FULL JOIN stored USING (run_id)
    WHERE seqs IS NULL OR seqs <= top_seq OR top_seq < accepted_seq
    UNION ALL SELECT 'doubled events', run_id FROM stored WHERE copies > seqs
    UNION ALL SELECT DISTINCT 'altered events', run_id FROM launches WHERE start_ns IS DISTINCT FROM 1000 * seq
    UNION ALL SELECT 'wrong ending', run_id FROM accepted JOIN runs USING (run_id)
    WHERE finished AND (ending IS DISTINCT FROM 'completed' OR last_seq <> accepted_seq)
    UNION ALL SELECT 'wrong outcome', run_id FROM runs JOIN recounted_runs USING (run_id)
    WHERE outcome <> CASE WHEN failures > 0 THEN 'failed' WHEN ending = 'completed' THEN 'passed' ELSE 'incomplete' END
    UNION ALL SELECT DISTINCT 'run summary differs', run_id FROM (
        (FROM recounted_runs EXCEPT ALL FROM summarised_runs) UNION ALL (FROM summarised_runs EXCEPT ALL FROM recounted_runs))
    UNION ALL SELECT DISTINCT 'test summaries differ', run_id FROM (
        (FROM recounted_tests EXCEPT ALL FROM summarised_tests) UNION ALL (FROM summarised_tests EXCEPT ALL FROM recounted_tests))
    UNION ALL SELECT DISTINCT 'timing summaries differ', run_id FROM (
        (FROM recounted_series EXCEPT ALL FROM summarised_series) UNION ALL (FROM summarised_series EXCEPT ALL FROM recounted_series))
    UNION ALL SELECT 'not judged', run_id FROM runs
    ANTI JOIN judgements ON judgements.run_id = runs.run_id AND run_version = version
    UNION ALL SELECT 'two alerts', concat_ws(' ', kind, suite, device, test) FROM alerts WHERE kind <> 'run_lost'
    GROUP BY kind, suite, device, test HAVING count(*) > 1
    UNION ALL SELECT 'two alerts', 'run_lost ' || first_bad_run_id FROM alerts WHERE kind = 'run_lost'
    GROUP BY first_bad_run_id HAVING count(DISTINCT alert_id) > 1
    UNION ALL SELECT 'no alert', concat_ws(' ', suite, device, test) FROM causes
    ANTI JOIN (FROM alerts WHERE kind = 'new_failure') USING (suite, device, test)
    UNION ALL SELECT 'false alert', concat_ws(' ', kind, suite, device, test, first_bad_run_id) FROM alerts
    WHERE state = 'open' AND kind <> 'new_failure'
        AND NOT (kind = 'run_lost' AND first_bad_run_id IN (SELECT run_id FROM runs WHERE ending = 'lost'))
    UNION ALL SELECT 'not notified', alert_id FROM alerts ANTI JOIN notified USING (alert_id)
    WHERE kind = 'new_failure' AND getvariable('has_receiver')
    UNION ALL SELECT 'notified under two ids', alert_id FROM notified GROUP BY alert_id, type, version HAVING count(*) > 1
    UNION ALL SELECT 'junk not kept', concat_ws(' ', topic, kafka_partition, kafka_offset) FROM junk
    ANTI JOIN rejects USING (topic, kafka_partition, kafka_offset)
    UNION ALL SELECT 'wrongly rejected', concat_ws(' ', topic, kafka_partition, kafka_offset) FROM rejects
    ANTI JOIN junk USING (topic, kafka_partition, kafka_offset)
    UNION ALL SELECT 'gap in offsets', topic FROM gaps)
SELECT rule || ': ' || place FROM violations ORDER BY ALL
