SELECT run_id, version FROM latest_versions
