FROM %s
