CREATE OR REPLACE VIEW amendments AS FROM stored_amendments;

CREATE OR REPLACE VIEW replays AS FROM stored_replays;

CREATE OR REPLACE VIEW removed_runs AS SELECT run_id FROM amendments WHERE removed;

CREATE OR REPLACE VIEW launches AS
SELECT *, coalesce(CASE WHEN end_ns >= start_ns THEN try(end_ns - start_ns) END, reported_ns) AS device_ns
FROM stored_launches ANTI JOIN removed_runs USING (run_id);

CREATE OR REPLACE VIEW verdicts AS FROM stored_verdicts ANTI JOIN removed_runs USING (run_id);

CREATE OR REPLACE VIEW test_starts AS FROM stored_test_starts ANTI JOIN removed_runs USING (run_id);

CREATE OR REPLACE VIEW measurements AS FROM stored_measurements ANTI JOIN removed_runs USING (run_id);

CREATE OR REPLACE VIEW notices AS FROM stored_notices ANTI JOIN removed_runs USING (run_id);

CREATE OR REPLACE VIEW logs AS FROM stored_logs ANTI JOIN removed_runs USING (run_id);

CREATE OR REPLACE VIEW builds AS
SELECT * REPLACE (string_split(nullif(kernels, ''), chr(59)) AS kernels)
FROM stored_builds ANTI JOIN removed_runs USING (run_id);

CREATE OR REPLACE VIEW api_errors AS FROM stored_api_errors ANTI JOIN removed_runs USING (run_id);

CREATE OR REPLACE VIEW findings AS FROM stored_findings ANTI JOIN removed_runs USING (run_id);

CREATE OR REPLACE VIEW evidence_chunks AS FROM stored_evidence_chunks ANTI JOIN removed_runs USING (run_id);

CREATE OR REPLACE VIEW run_events AS
SELECT * REPLACE (detail::JSON AS detail) FROM stored_run_events ANTI JOIN removed_runs USING (run_id);

CREATE OR REPLACE VIEW events AS
SELECT run_id, seq, time, 'launch' AS kind FROM launches
UNION ALL SELECT run_id, seq, time, 'verdict' FROM verdicts
UNION ALL SELECT run_id, seq, time, 'test_started' FROM test_starts
UNION ALL SELECT run_id, seq, time, 'measurement' FROM measurements
UNION ALL SELECT run_id, seq, time, 'notice' FROM notices
UNION ALL SELECT run_id, seq, time, 'log_chunk' FROM logs
UNION ALL SELECT run_id, seq, time, 'program_build' FROM builds
UNION ALL SELECT run_id, seq, time, 'api_error' FROM api_errors
UNION ALL SELECT run_id, seq, time, 'kernel_finding' FROM findings
UNION ALL SELECT run_id, seq, time, 'evidence_chunk' FROM evidence_chunks
UNION ALL SELECT run_id, seq, time, kind FROM run_events ANTI JOIN removed_runs USING (run_id);

-- Two branches, so that a filter on a label reaches the files of the runs that were never amended.
CREATE OR REPLACE VIEW run_versions AS
FROM stored_run_versions ANTI JOIN amendments USING (run_id)
UNION ALL
SELECT run.* REPLACE (
    label.suite AS suite, label.device AS device, label.revision AS revision, label.position AS position,
    label.branch AS branch, label.job AS job, label.base AS base, label.on_main AS on_main,
    nullif(json_merge_patch(coalesce(run.properties, '{}'), json_object('reported_device', label.reported_device))::VARCHAR, '{}')
        AS properties)
FROM stored_run_versions AS run
JOIN (FROM amendments QUALIFY amendment = max(amendment) OVER (PARTITION BY run_id)) AS label USING (run_id)
WHERE NOT label.removed;

-- A version counts once all its parts are stored.
CREATE OR REPLACE VIEW latest_versions AS
SELECT run_id, max(version) AS version
FROM stored_run_versions ANTI JOIN removed_runs USING (run_id)
LEFT JOIN (SELECT run_id, version, count(*) AS parts_stored FROM stored_summary_parts GROUP BY ALL)
    USING (run_id, version)
WHERE coalesce(parts_stored, 0) >= parts - 1
GROUP BY run_id;

-- A version of an open run can be stored twice.
CREATE OR REPLACE VIEW runs AS
SELECT * EXCLUDE (part, parts) REPLACE (
    coalesce(suite, 'unknown') AS suite,
    coalesce(device, 'unknown') AS device,
    properties::JSON::MAP(VARCHAR, VARCHAR) AS properties,
    test_counts::JSON::MAP(VARCHAR, BIGINT) AS test_counts,
    subtest_counts::JSON::MAP(VARCHAR, BIGINT) AS subtest_counts,
    outside_kernels::JSON::VARCHAR[] AS outside_kernels,
    outside_failed_builds::JSON::VARCHAR[] AS outside_failed_builds,
    outside_failed_calls::JSON::VARCHAR[] AS outside_failed_calls,
    from_json("notices", '[{"severity": "VARCHAR", "message": "VARCHAR", "test": "VARCHAR", "location": "VARCHAR"}]')
        AS "notices")
FROM run_versions SEMI JOIN latest_versions USING (run_id, version)
QUALIFY row_number() OVER (PARTITION BY run_id ORDER BY summary_topic_id, summary_offset) = 1;

CREATE OR REPLACE VIEW test_summaries AS
SELECT * EXCLUDE (part, parts) REPLACE (
    failed_iterations::INTEGER[] AS failed_iterations,
    rerun_durations_ns::BIGINT[] AS rerun_durations_ns,
    traced_kernels::JSON::VARCHAR[] AS traced_kernels,
    traced_failed_builds::JSON::VARCHAR[] AS traced_failed_builds,
    traced_failed_calls::JSON::VARCHAR[] AS traced_failed_calls,
    from_json(causes, '[{"status": "VARCHAR", "message": "VARCHAR", "location": "VARCHAR"}]') AS causes)
FROM stored_test_summary_versions SEMI JOIN latest_versions USING (run_id, version);

CREATE OR REPLACE VIEW timing_summaries AS
SELECT * EXCLUDE (part, parts) REPLACE (rerun_medians::DOUBLE[] AS rerun_medians)
FROM stored_timing_summary_versions SEMI JOIN latest_versions USING (run_id, version);

-- The replay after an amendment judges runs again, and the latest judgement stands.
CREATE OR REPLACE VIEW judgements AS
SELECT * EXCLUDE (amendment) REPLACE (
    from_json(findings, '[{"kind": "VARCHAR", "title": "VARCHAR", "alert_id": "VARCHAR", "tests": ["VARCHAR"],
        "regression": "BOOLEAN"}]')
        AS findings,
    first_marks::JSON AS first_marks,
    fallback_lines::JSON::VARCHAR[] AS fallback_lines,
    notes::JSON::VARCHAR[] AS notes)
FROM stored_judgements ANTI JOIN removed_runs USING (run_id)
QUALIFY row_number() OVER (
    PARTITION BY run_id, run_version ORDER BY amendment DESC NULLS LAST, summary_topic_id, summary_offset) = 1;

CREATE OR REPLACE VIEW marks AS
SELECT marked.* EXCLUDE (amendment)
FROM stored_marks AS marked
SEMI JOIN (SELECT run_id, version AS run_version FROM latest_versions) USING (run_id, run_version)
ANTI JOIN (FROM stored_judgements WHERE amendment IS NOT NULL) AS later
    ON later.run_id = marked.run_id AND later.run_version = marked.run_version
        AND later.amendment > coalesce(marked.amendment, 0);

CREATE OR REPLACE VIEW alert_versions AS
SELECT * EXCLUDE (part) REPLACE (
    changes::JSON::VARCHAR[] AS changes, coalesce(gone, false) AS gone, coalesce(withdrawn, false) AS withdrawn)
FROM stored_alert_versions SEMI JOIN (
    SELECT alert_id, version FROM stored_alert_versions GROUP BY ALL HAVING count(*) >= max(test_count))
    USING (alert_id, version);

CREATE OR REPLACE VIEW alert_actions AS FROM stored_alert_actions;

CREATE OR REPLACE VIEW alert_notes AS FROM stored_alert_notes;

-- An acknowledgement lapses when its alert resolves, so an alert that opens again is seen again. A mute does not.
CREATE OR REPLACE VIEW alerts AS
SELECT alert.* REPLACE (
    CASE
        WHEN alert.state = 'resolved' THEN 'resolved'
        WHEN taken.action = 'mute' AND (taken.until IS NULL OR taken.until > now()) THEN 'muted'
        WHEN taken.action = 'ack' AND (latest.resolved_at IS NULL OR taken.time > latest.resolved_at)
            THEN 'acknowledged'
        ELSE 'open'
    END AS state),
    CASE WHEN taken.action = 'mute' AND taken.until > now() THEN taken.until END AS muted_until,
    said.note,
    nullif(said.owner, '') AS owner,
    nullif(said.bug, '') AS bug
FROM alert_versions AS alert
JOIN (
    SELECT alert_id, max(version) AS version, max(time) FILTER (state = 'resolved') AS resolved_at
    FROM alert_versions GROUP BY alert_id) AS latest USING (alert_id, version)
LEFT JOIN (
    FROM alert_actions
    QUALIFY row_number() OVER (PARTITION BY alert_id ORDER BY commit_number DESC, time DESC) = 1) AS taken
    USING (alert_id)
LEFT JOIN (
    SELECT alert_id, arg_max(note, place) AS note, arg_max(owner, place) AS owner, arg_max(bug, place) AS bug
    FROM (SELECT *, (commit_number, time) AS place FROM (FROM alert_actions UNION ALL BY NAME FROM alert_notes))
    GROUP BY alert_id) AS said USING (alert_id)
WHERE alert.kind <> 'speedup' AND NOT alert.withdrawn;

CREATE OR REPLACE VIEW speedups AS
FROM alert_versions
WHERE kind = 'speedup'
QUALIFY version = max(version) OVER (PARTITION BY alert_id) AND NOT withdrawn;

CREATE OR REPLACE VIEW originals AS FROM stored_originals ANTI JOIN removed_runs USING (run_id);

CREATE OR REPLACE VIEW later_schemas AS FROM stored_later_schemas;

CREATE OR REPLACE VIEW taken_up AS SELECT DISTINCT * FROM stored_taken_up;

CREATE OR REPLACE VIEW rejects AS
FROM stored_rejects ANTI JOIN stored_taken_up USING (time, topic, topic_id, kafka_partition, kafka_offset)
QUALIFY row_number() OVER (PARTITION BY topic, topic_id, kafka_partition, kafka_offset, hash(value) ORDER BY time) = 1;

CREATE OR REPLACE VIEW gaps AS FROM stored_gaps;
