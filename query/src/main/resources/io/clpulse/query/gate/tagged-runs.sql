-- The latest state of each run whose property $1 is $2. Removed runs are among them, and labels are as they were sent.
SELECT run_id, source, fingerprint, outcome, ending, last_seq,
    properties::JSON::MAP(VARCHAR, VARCHAR) AS properties,
    test_counts::JSON::MAP(VARCHAR, BIGINT) AS test_counts
FROM stored_run_versions
WHERE json_extract_string(properties, $1::VARCHAR) = $2::VARCHAR
QUALIFY row_number() OVER (PARTITION BY run_id ORDER BY version DESC) = 1
