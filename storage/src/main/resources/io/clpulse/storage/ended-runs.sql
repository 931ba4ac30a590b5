-- The runs that had their end and their last event before $1.
SELECT run_id, base, branch, on_main FROM runs WHERE ending IS NOT NULL AND last_event_at < $1
