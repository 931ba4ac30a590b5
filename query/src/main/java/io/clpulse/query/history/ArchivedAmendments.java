package io.clpulse.query.history;

import io.clpulse.processors.history.AmendmentStore;
import io.clpulse.processors.history.HistoryStore.Place;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import io.clpulse.storage.tables.AmendmentLog;
import io.clpulse.storage.tables.AmendmentLog.AmendedRun;
import io.clpulse.storage.tables.RowRecords;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The archive's amendments, as the history stage reads them. It queries the archive only when they have changed. */
final class ArchivedAmendments implements AmendmentStore {
    private static final Sql LANES = Sql.load(ArchivedAmendments.class, "amended-lanes.sql");
    private static final Sql RUN = Sql.load(ArchivedAmendments.class, "amended-run.sql");

    private final Archive archive;
    private final AmendmentLog log;
    private Map<Lane, AmendedLane> lanes = Map.of();
    private long changesSeen;

    ArchivedAmendments(Archive archive) {
        this.archive = archive;
        this.log = archive.amendments();
    }

    @Override
    public synchronized Map<Lane, AmendedLane> lanes() {
        long changes = log.changeCount();
        if (changes != changesSeen) {
            Map<Lane, AmendedLane> read = new LinkedHashMap<>();
            try (Database database = archive.openDatabase()) {
                database.forEach(LANES, row -> read.put(new Lane(row.text("suite"), row.text("device")), state(row)));
            }
            lanes = read;
            changesSeen = changes;
        }
        return lanes;
    }

    @Override
    public boolean isAmended(String runId) {
        return log.isAmended(runId);
    }

    @Override
    public boolean isRemoved(String runId) {
        return log.isRemoved(runId);
    }

    /** An amendment that changes no label makes the run's lane pending. */
    @Override
    public boolean askForReplay(String runId, long version) {
        if (!log.canReplay(runId, version)) {
            return false;
        }
        long latest = log.latest();
        try (Database database = archive.openDatabase()) {
            List<AmendedRun> unchanged =
                    database
                            .ofRuns(List.of(runId))
                            .list(RUN, row -> RowRecords.read(row::get, new RunInfo()), runId)
                            .stream()
                            .map(labels -> new AmendedRun(runId, Lane.of(labels), labels, false))
                            .toList();
            return !unchanged.isEmpty() && log.append(latest + 1, unchanged);
        }
    }

    @Override
    public Replay startReplay(Lane lane, long amendment, Place end) {
        return LaneReplay.start(archive, lane, amendment, end);
    }

    private static AmendedLane state(Row row) {
        return new AmendedLane(
                row.number("amendment"),
                row.flag("pending"),
                row.get("end_offset") == null
                        ? null
                        : new Place(
                                row.text("summary_topic_id"),
                                (int) row.number("summary_partition"),
                                row.number("end_offset")));
    }
}
