package io.clpulse.query.history;

import io.clpulse.processors.history.AmendmentStore;
import io.clpulse.processors.history.HistoryStore;
import io.clpulse.processors.history.LaneHistory;
import io.clpulse.processors.history.LaneRun;
import io.clpulse.processors.history.Window;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads lanes back from the archive. All loads share one database, which remembers what it has learnt of the files. */
final class ArchivedHistory implements HistoryStore {
    private static final Sql ALERTS = Sql.load(ArchivedHistory.class, "alerts.sql");

    private final Archive archive;
    private final AmendmentStore amendments;
    private volatile Database shared;

    ArchivedHistory(Archive archive) {
        this.archive = archive;
        this.amendments = new ArchivedAmendments(archive);
        this.shared = archive.openDatabase();
    }

    @Override
    public AmendmentStore amendments() {
        return amendments;
    }

    @Override
    public LaneHistory load(Lane lane, Place before) {
        return load(shared, lane, before, () -> Histories.latestOnEachDevice(shared, lane.suite()));
    }

    @Override
    public void rest() {
        Database used = shared;
        shared = archive.openDatabase();
        used.close();
    }

    static LaneHistory load(Database database, Lane lane, Place before, Supplier<List<LaneRun>> devices) {
        Database source = new KeptWindows(database).sourceOf(lane, before);
        return loadRuns(source, lane, before, window -> alerts(database, lane, before, window), devices);
    }

    /** What it asks of the database depends on nothing but the runs that ended before the place. */
    static LaneHistory loadRuns(
            Database database,
            Lane lane,
            Place before,
            Function<Window, List<Alert>> alerts,
            Supplier<List<LaneRun>> devices) {
        List<StoredRun> earlier = StoredRun.inLane(database, lane).stream()
                .filter(run -> run.facts().ending() != null && run.arrivedBefore(before))
                .toList();
        return new Histories(database).load(earlier, WindowReader.TestFilter.ALL, alerts, devices);
    }

    @Override
    public boolean isJudged(String runId, long version) {
        return archive.isJudged(runId, version);
    }

    private static List<Alert> alerts(Database database, Lane lane, Place before, Window window) {
        Map<String, Alert> alerts = new HashMap<>();
        database.ofLane(lane.suite(), lane.device())
                .forEach(
                        ALERTS,
                        row -> {
                            Alert alert =
                                    alerts.computeIfAbsent(row.text("alert_id"), id -> AlertRows.withoutTests(row));
                            if (alert.getTestCount() > 0) {
                                alert.getTests().add(AlertRows.test(row));
                            }
                        },
                        lane.suite(),
                        lane.device(),
                        before.topicId(),
                        before.partition(),
                        before.offset(),
                        window.runs().stream().map(LaneRun::runId).toList());
        return new ArrayList<>(alerts.values());
    }
}
