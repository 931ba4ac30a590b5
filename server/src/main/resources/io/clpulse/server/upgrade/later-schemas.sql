-- The newest ($1) of the later releases' schemas, oldest first.
FROM (SELECT time, fingerprint, definition FROM later_schemas ORDER BY time DESC LIMIT $1)
ORDER BY time
