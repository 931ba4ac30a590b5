-- The one listing of runs, the last to arrive first: $1 of them after the first $2. A null filter matches every run.
-- $3 id, $4 suite, $5 device, $6 job, $7 revision, $8 branch, $9 outcome, $10 a text in its labels.
-- Its setup is JSON of the properties named in $11, and of those that start with $12.
SELECT * EXCLUDE (properties, "notices"),
    list_filter("notices", lambda notice: notice.severity IN ('failure', 'incomplete')) AS decisive_notices,
    coalesce(list_contains([notice.severity FOR notice IN "notices"], 'failure'), false) AS failed_outside_tests,
    CASE WHEN "launches" > 0 OR coalesce(properties['trace'], 'on') = 'on' THEN "launches" END AS traced_launches,
    to_json(map_from_entries(list_filter(map_entries(properties),
        lambda entry: list_contains($11::VARCHAR[], entry.key) OR starts_with(entry.key, $12::VARCHAR))))::VARCHAR AS setup
FROM runs
WHERE ($3::VARCHAR IS NULL OR run_id = $3::VARCHAR)
    AND ($4::VARCHAR IS NULL OR suite = $4::VARCHAR)
    AND ($5::VARCHAR IS NULL OR device = $5::VARCHAR)
    AND ($6::VARCHAR IS NULL OR job = $6::VARCHAR)
    AND ($7::VARCHAR IS NULL OR revision = $7::VARCHAR)
    AND ($8::VARCHAR IS NULL OR branch = $8::VARCHAR)
    AND ($9::VARCHAR IS NULL OR outcome = $9::VARCHAR)
    AND ($10::VARCHAR IS NULL OR contains(
        lower(concat_ws(chr(10), run_id, source, job, suite, host, device, driver_version, revision, branch)),
        lower($10::VARCHAR)))
ORDER BY run_id DESC
LIMIT $1 OFFSET $2
