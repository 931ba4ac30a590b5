SELECT run_id FROM runs WHERE suite = ? AND device = ?
