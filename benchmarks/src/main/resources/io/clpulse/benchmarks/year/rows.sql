-- A view without the places of its summaries on a topic.
SELECT COLUMNS(lambda name: NOT starts_with(name, 'summary_')) FROM %s ORDER BY ALL
