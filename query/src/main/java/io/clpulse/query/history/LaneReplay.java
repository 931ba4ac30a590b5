package io.clpulse.query.history;

import static java.util.Objects.requireNonNull;

import io.clpulse.processors.history.AmendmentStore;
import io.clpulse.processors.history.FinishedRun;
import io.clpulse.processors.history.HistoryStore.Place;
import io.clpulse.processors.history.LaneHistory;
import io.clpulse.processors.history.LaneRun;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import io.clpulse.storage.tables.AmendmentLog;
import io.clpulse.storage.tables.ReplayWriter;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Judges an amended lane's runs again, in their order of arrival. It starts at the first amended run when the archive
 * can give the lane as it stood there, and otherwise at the lane's first run.
 */
final class LaneReplay implements AmendmentStore.Replay {
    private static final Sql FIRST_AMENDED = Sql.load(LaneReplay.class, "first-amended.sql");
    private static final Sql EARLIER_REPLAYS = Sql.load(LaneReplay.class, "earlier-replays.sql");
    private static final Sql ARRIVALS = Sql.load(LaneReplay.class, "arrivals.sql");

    /** A part holds a few thousand results at most, so a step is brief and fits in memory. */
    private static final int PARTS_PER_STEP = 100;

    private final Archive archive;
    private final Database database;
    private final Lane lane;
    private final long amendment;
    private final @Nullable Long firstOffset;
    private final LaneHistory history;
    private final AlertCorrections alerts;
    private final Deque<Row> waiting = new ArrayDeque<>();
    private final HeldJudgements judgements = new HeldJudgements();
    private Place end;
    private @Nullable Row current;
    private @Nullable List<StoredRun> suiteRuns;

    private LaneReplay(Archive archive, Database database, Lane lane, long amendment, Place end) {
        this.archive = archive;
        this.database = database;
        this.lane = lane;
        this.amendment = amendment;
        this.end = end;
        this.firstOffset = firstOffset(database, lane, end);
        this.alerts = new AlertCorrections(database.ofLane(lane.suite(), lane.device()), lane);
        if (firstOffset == null) {
            history = LaneHistory.empty(this::latestOnEachDevice);
        } else {
            history = ArchivedHistory.load(database, lane, at(end, firstOffset), this::latestOnEachDevice);
            alerts.startAt(at(end, firstOffset));
        }
        queue(firstOffset);
    }

    static LaneReplay start(Archive archive, Lane lane, long amendment, Place end) {
        Database database = archive.openDatabase();
        try {
            return new LaneReplay(archive, database, lane, amendment, end);
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    @Override
    public boolean step(long endOffset) {
        if (endOffset > end.offset()) {
            long from = end.offset();
            end = at(end, endOffset);
            queue(from);
        }
        List<Row> runs = new ArrayList<>();
        for (long parts = 0; parts < PARTS_PER_STEP && !waiting.isEmpty(); ) {
            parts += waiting.element().number("parts");
            runs.add(waiting.remove());
        }
        List<FinishedRun> summaries = new SummaryReader(database).read(runs);
        for (int index = 0; index < runs.size(); index++) {
            judge(runs.get(index), summaries.get(index));
        }
        if (!waiting.isEmpty()) {
            return false;
        }
        store();
        return true;
    }

    @Override
    public void close() {
        database.close();
    }

    private void store() {
        List<Judgement> corrections = alerts.nextVersions(end);
        AmendmentLog log = archive.amendments();
        while (!log.isReplayed(lane, amendment)) {
            try (ReplayWriter writer = log.startReplay(lane, amendment)) {
                judgements.forEach(writer::add);
                corrections.forEach(writer::add);
                writer.commit(end.topicId(), end.partition(), firstOffset, end.offset());
            }
        }
    }

    /** As the suite stood when the current run arrived. Across partitions, only their times can tell. */
    private List<LaneRun> latestOnEachDevice() {
        if (suiteRuns == null) {
            suiteRuns = StoredRun.in(database, lane.suite(), null);
        }
        Row run = requireNonNull(current);
        Place place = placeOf(run);
        Instant time = run.instant("time");
        return Histories.latestOnEachDevice(suiteRuns.stream()
                .filter(other -> at(other.place(), place.offset()).equals(place)
                        ? other.arrivedBefore(place)
                        : !other.summary().getLastEventAt().isAfter(time))
                .toList());
    }

    private void judge(Row run, FinishedRun summary) {
        current = run;
        Place place = placeOf(run);
        for (SpecificRecord payload : history.judge(summary)) {
            Judgement judgement = new Judgement(
                    run.text("run_id"),
                    run.number("version"),
                    place.topicId(),
                    place.partition(),
                    place.offset(),
                    run.instant("time"),
                    payload);
            if (payload instanceof Alert) {
                alerts.add(judgement);
            } else {
                judgements.add(judgement);
            }
        }
    }

    private void queue(@Nullable Long from) {
        AmendmentLog log = archive.amendments();
        database.forEach(
                ARRIVALS,
                run -> {
                    String runId = run.text("run_id");
                    long version = run.number("version");
                    if (archive.isJudged(runId, version) || (log.isAmended(runId) && log.canReplay(runId, version))) {
                        waiting.add(run);
                    }
                },
                lane.suite(),
                lane.device(),
                end.topicId(),
                end.partition(),
                from,
                end.offset());
    }

    /** Within an earlier replay's offsets the stored alerts are those that it corrected, so it cannot start there. */
    private static @Nullable Long firstOffset(Database database, Lane lane, Place end) {
        Object[] parameters = {lane.suite(), lane.device(), end.topicId(), end.partition()};
        Long first = database.list(FIRST_AMENDED, row -> row, parameters).get(0).numberOrNull("first_offset");
        for (Row replay : database.list(EARLIER_REPLAYS, row -> row, parameters)) {
            if (first == null || !replay.flag("here")) {
                return null;
            }
            if (first < replay.number("end_offset")) {
                Long earlier = replay.numberOrNull("first_offset");
                first = earlier == null ? null : Long.valueOf(Math.min(first, earlier));
            }
        }
        return first == null ? null : Long.valueOf(Math.min(first, end.offset()));
    }

    private static Place placeOf(Row run) {
        return new Place(
                run.text("summary_topic_id"), (int) run.number("summary_partition"), run.number("summary_offset"));
    }

    private static Place at(Place place, long offset) {
        return new Place(place.topicId(), place.partition(), offset);
    }
}
