package io.clpulse.iceberg;

import io.clpulse.schemas.Names;
import io.clpulse.storage.tables.StoredTable;

/** The Iceberg tables, in the order of their commits: a run shows as ended after its rows are in the others. */
enum FollowedTable {
    LAUNCHES(StoredTable.LAUNCHES),
    VERDICTS(StoredTable.VERDICTS),
    MEASUREMENTS(StoredTable.MEASUREMENTS),
    ALERTS(StoredTable.ALERT_VERSIONS),
    TEST_SUMMARIES(StoredTable.TEST_SUMMARY_VERSIONS),
    TIMING_SUMMARIES(StoredTable.TIMING_SUMMARY_VERSIONS),
    RUNS(StoredTable.RUN_VERSIONS);

    private final StoredTable source;

    FollowedTable(StoredTable source) {
        this.source = source;
    }

    String tableName() {
        return Names.of(this);
    }

    StoredTable source() {
        return source;
    }

    /** Such a table shares the archive's files, so it has their columns and is partitioned by their days. */
    boolean holdsEvents() {
        return source.tableName().equals(tableName());
    }
}
