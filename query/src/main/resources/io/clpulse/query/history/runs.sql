-- The one listing of runs that pass the filter, the last to arrive first: $8 of them after the first $9. $10: an id.
-- Its setup is JSON of the properties named in $11, and of those that start with $12.
SELECT * EXCLUDE (properties, "notices"),
    list_filter("notices", lambda notice: notice.severity IN ('failure', 'incomplete')) AS decisive_notices,
    coalesce(list_contains([notice.severity FOR notice IN "notices"], 'failure'), false) AS failed_outside_tests,
    CASE WHEN "launches" > 0 OR coalesce(properties['trace'], 'on') = 'on' THEN "launches" END AS traced_launches,
    to_json(map_from_entries(list_filter(map_entries(properties),
        lambda entry: list_contains($11::VARCHAR[], entry.key) OR starts_with(entry.key, $12::VARCHAR))))::VARCHAR AS setup
FROM runs
WHERE ($10::VARCHAR IS NULL OR run_id = $10::VARCHAR) AND
%s
ORDER BY run_id DESC
LIMIT $8 OFFSET $9
