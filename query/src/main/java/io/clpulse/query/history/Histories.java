package io.clpulse.query.history;

import static java.util.stream.Collectors.toMap;

import io.clpulse.processors.history.FinishedRun;
import io.clpulse.processors.history.LaneChanges;
import io.clpulse.processors.history.LaneHistory;
import io.clpulse.processors.history.LaneRun;
import io.clpulse.processors.history.Reruns;
import io.clpulse.processors.history.TestStanding;
import io.clpulse.processors.history.Window;
import io.clpulse.query.history.WindowReader.TestFilter;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummary;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks the judgement about runs and lanes in the archive. It stores nothing. */
public final class Histories {
    private static final Sql MARKS = Sql.load(Histories.class, "marks.sql");

    private final Database database;

    public Histories(Database database) {
        this.database = database;
    }

    /** What should run again before a run with this summary ends. */
    public Reruns reruns(List<Summary> parts) {
        FinishedRun run = FinishedRun.of(parts);
        List<StoredRun> runs = StoredRun.inLane(database, run.lane());
        return load(
                        runs,
                        TestFilter.ALL,
                        window -> List.of(),
                        () -> latestOnEachDevice(database, run.lane().suite()))
                .reruns(run);
    }

    /** A run's stored marks. One that has none, being open or stored by 0.1.0, is marked against what came before it. */
    public List<FailureMark> marks(StoredRun run) {
        String runId = run.facts().runId();
        List<Row> stored = database.ofRuns(List.of(runId)).list(MARKS, row -> row, runId, run.version());
        return stored.isEmpty()
                ? markNow(run)
                : stored.stream()
                        .filter(row -> row.get("test") != null)
                        .map(Histories::mark)
                        .toList();
    }

    /** The class of each test and subtest over these runs of one lane: a window's, or a single one. */
    public List<TestStanding> standings(List<LaneRun> runs, boolean withStable, @Nullable String nameContains) {
        if (runs.isEmpty()) {
            return List.of();
        }
        Window window = new Window(runs);
        Lane lane = runs.get(0).lane();
        List<StoredRun> listed = StoredRun.inLane(database, lane);
        new WindowReader(database, listed)
                .addTests(
                        window,
                        window.runs(),
                        new TestFilter(nameContains, List.of(), withStable, false),
                        withoutAPass(listed));
        return window.standings();
    }

    /** The latest run of a suite on each device, among those that make history. */
    public static List<LaneRun> latestOnEachDevice(Database database, String suite) {
        return latestOnEachDevice(StoredRun.in(database, suite, null));
    }

    static List<LaneRun> latestOnEachDevice(List<StoredRun> runs) {
        return List.copyOf(runs.stream()
                .map(StoredRun::facts)
                .filter(LaneRun::isHistory)
                .collect(toMap(
                        run -> run.lane().device(), run -> run, BinaryOperator.maxBy(LaneRun.ORDER), TreeMap::new))
                .values());
    }

    /** A lane with these runs. Only with all of its tests does it have timings. The database must outlast it. */
    LaneHistory load(
            List<StoredRun> runs,
            TestFilter filter,
            Function<Window, List<Alert>> alerts,
            Supplier<List<LaneRun>> devices) {
        List<LaneRun> ended = runs.stream()
                .map(StoredRun::facts)
                .filter(run -> run.ending() != null && run.ending() != Ending.LOST)
                .toList();
        WindowReader windows = new WindowReader(database, runs);
        Window history =
                windows.choose(ended.stream().filter(LaneRun::isHistory).toList(), Window::new);
        List<String> withoutAPass = withoutAPass(runs);
        BiConsumer<Window, List<LaneRun>> filler = (window, some) -> {
            windows.addTests(window, some, filter, withoutAPass);
            if (filter.equals(TestFilter.ALL)) {
                windows.addTimings(window, some);
            }
        };
        filler.accept(history, history.runs());
        List<LaneRun> latestChanges = Window.ofChanges(
                        ended.stream().filter(LaneRun::isChange).toList())
                .runs();
        LaneChanges changes = new LaneChanges(() -> windows.choose(latestChanges, Window::ofChanges), filler);
        return new LaneHistory(history, changes, alerts.apply(history), devices);
    }

    private List<FailureMark> markNow(StoredRun run) {
        List<TestSummary> failures = new SummaryReader(database).failures(run);
        if (failures.isEmpty()) {
            return List.of();
        }
        Lane lane = run.facts().lane();
        List<StoredRun> earlier = StoredRun.inLane(database, lane).stream()
                .filter(other -> run.facts().ending() == null || other.arrivedBefore(run.place()))
                .toList();
        TestFilter failed = new TestFilter(
                null, failures.stream().map(TestSummary::getTest).distinct().toList(), true, false);
        return load(earlier, failed, window -> List.of(), () -> latestOnEachDevice(database, lane.suite()))
                .marks(FinishedRun.of(run.facts().runId(), run.summary(), failures, List.of()));
    }

    private static List<String> withoutAPass(List<StoredRun> runs) {
        return runs.stream()
                .filter(run -> FinishedRun.hasNoPass(run.summary()))
                .map(run -> run.facts().runId())
                .toList();
    }

    private static FailureMark mark(Row row) {
        return new FailureMark(
                row.text("test"),
                row.textOrNull("subtest"),
                SummaryReader.statusOf(row),
                Names.parse(Mark.class, row.text("mark")),
                Names.parse(Reason.class, row.text("reason")),
                row.text("explanation"),
                row.get("since_run_id") == null ? null : AlertRows.run(row, "since"));
    }
}
