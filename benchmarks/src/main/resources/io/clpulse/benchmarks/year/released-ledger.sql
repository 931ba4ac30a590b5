-- What the ledger of 0.1.0 says of whole runs and of alerts in one part. A space sorts before all that a key holds.
SELECT format('events.{} 0-{}', run_id, max(seq)) AS line FROM run_events GROUP BY run_id
UNION ALL SELECT format('summary.{}.{} 0-2147483647', run_id, version) FROM runs
UNION ALL SELECT format('judged.{} {}-{}', run_id, run_version, run_version) FROM judgements
UNION ALL SELECT DISTINCT format('alert.{}.{} 0-0', alert_id, version) FROM alert_versions
ORDER BY line
