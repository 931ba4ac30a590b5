-- A null filter matches every run. $1 suite, $2 device, $3 job, $4 revision, $5 branch, $6 outcome, $7 words in its
-- labels, which may be as the page writes them.
($1::VARCHAR IS NULL OR coalesce(suite, 'unknown') = $1::VARCHAR)
    AND ($2::VARCHAR IS NULL OR coalesce(device, 'unknown') = $2::VARCHAR)
    AND ($3::VARCHAR IS NULL OR job = $3::VARCHAR)
    AND ($4::VARCHAR IS NULL OR revision = $4::VARCHAR)
    AND ($5::VARCHAR IS NULL OR branch = $5::VARCHAR)
    AND ($6::VARCHAR IS NULL OR outcome = $6::VARCHAR)
    AND has_words(
        concat_ws(' ', 'run', run_id, source, job, coalesce(suite, 'unknown'), 'on', coalesce(device, 'unknown'), host,
            driver_version, revision, '#' || position, branch),
        $7::VARCHAR)
