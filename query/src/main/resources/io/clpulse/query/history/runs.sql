-- A lane's runs that ended before a place on the summaries topic. A run has one version that ended and is not lost.
SELECT * EXCLUDE (properties, test_counts, subtest_counts, "notices"),
    list_contains(from_json("notices", '[{"severity": "VARCHAR"}]'), {severity: 'failure'}) AS failed_outside_tests
FROM run_versions
WHERE coalesce(suite, 'unknown') = $1 AND coalesce(device, 'unknown') = $2 AND ending <> 'lost'
    AND NOT (summary_topic_id = $3 AND summary_partition = $4 AND summary_offset >= $5)
