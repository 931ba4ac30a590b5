package io.clpulse.query.history;

import io.clpulse.processors.history.Failure;
import io.clpulse.processors.history.LaneRun;
import io.clpulse.processors.history.Result;
import io.clpulse.processors.history.Subject;
import io.clpulse.processors.history.Track;
import io.clpulse.processors.history.Window;
import io.clpulse.schemas.avro.KernelUse;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import io.clpulse.storage.tables.RowRecords;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Fills a lane's window. A test comes as one row with a number for each run, which keeps millions of results quick. It
 * reads the stored tables by run and version, since the views would work out the latest versions in every query.
 */
public final class WindowReader {
    private static final Sql SIZES = Sql.load(WindowReader.class, "sizes.sql");
    private static final Sql TESTS = Sql.load(WindowReader.class, "tests.sql");
    private static final Sql FAILURES = Sql.load(WindowReader.class, "failure-texts.sql");
    private static final Sql TIMINGS = Sql.load(WindowReader.class, "timings.sql");
    private static final Sql VERSIONS = Sql.load(WindowReader.class, "latest-versions.sql");
    private static final long NO_VERSION = -1;
    private static final long CELL_MASK = (1L << Result.BITS) - 1;

    private final Database database;
    private final Map<String, Long> listedVersions = new HashMap<>();

    /**
     * Which tests to read.
     *
     * @param names any when empty
     * @param withUses also what each launched
     */
    record TestFilter(@Nullable String nameContains, List<String> names, boolean withStable, boolean withUses) {
        static final TestFilter ALL = new TestFilter(null, List.of(), true, true);
    }

    public WindowReader(Database database) {
        this.database = database;
    }

    /** Reads these runs as they were listed, and any other in its latest version. */
    WindowReader(Database database, List<StoredRun> listed) {
        this(database);
        listed.forEach(run -> listedVersions.put(run.facts().runId(), run.version()));
    }

    /** The runs that make the window of a lane with these runs, oldest first. */
    public List<LaneRun> latest(List<LaneRun> laneRuns) {
        return choose(laneRuns.stream().filter(LaneRun::isHistory).toList(), Window::new)
                .runs();
    }

    /** An empty window of the latest of these runs. Only those that fit by their number are weighed. */
    Window choose(List<LaneRun> candidates, Function<List<LaneRun>, Window> kind) {
        List<LaneRun> unsized = kind.apply(candidates).runs();
        Map<String, Long> sizes = new HashMap<>();
        read(SIZES, unsized, row -> sizes.put(row.text("run_id"), row.number("results")));
        return kind.apply(unsized.stream()
                .map(run -> run.withResults(sizes.getOrDefault(run.runId(), 0L)))
                .toList());
    }

    /**
     * @param runs of the window, oldest first
     * @param withoutAPass the runs in which nothing passed
     */
    void addTests(Window window, List<LaneRun> runs, TestFilter filter, List<String> withoutAPass) {
        if (runs.isEmpty()) {
            return;
        }
        List<String> ids = idsOf(runs);
        List<Long> versions = versionsOf(ids);
        Database ofRuns = database.ofRuns(ids);
        Map<Subject, Track> tracks = new HashMap<>();
        ofRuns.forEach(
                TESTS,
                row -> tracks.put(subjectOf(row), addTest(window, runs, row)),
                ids,
                versions,
                filter.nameContains(),
                filter.names(),
                filter.withStable(),
                filter.withUses());
        ofRuns.forEach(
                FAILURES,
                row -> Optional.ofNullable(tracks.get(subjectOf(row))).ifPresent(track -> addFailure(runs, track, row)),
                ids,
                versions,
                withoutAPass);
    }

    void addTimings(Window window, List<LaneRun> runs) {
        read(TIMINGS, runs, row -> addSeries(window, runs, row));
    }

    private void read(Sql sql, List<LaneRun> runs, Consumer<Row> action) {
        if (!runs.isEmpty()) {
            List<String> ids = idsOf(runs);
            database.ofRuns(ids).forEach(sql, action, ids, versionsOf(ids));
        }
    }

    private List<Long> versionsOf(List<String> ids) {
        Map<String, Long> latest = new HashMap<>();
        if (!listedVersions.keySet().containsAll(ids)) {
            database.ofRuns(ids).forEach(VERSIONS, row -> latest.put(row.text("run_id"), row.number("version")));
        }
        return ids.stream()
                .map(id -> listedVersions.getOrDefault(id, latest.getOrDefault(id, NO_VERSION)))
                .toList();
    }

    private static List<String> idsOf(List<LaneRun> runs) {
        return runs.stream().map(LaneRun::runId).toList();
    }

    private static Subject subjectOf(Row row) {
        return new Subject(row.text("test"), row.textOrNull("subtest"), null);
    }

    private static Track addTest(Window window, List<LaneRun> runs, Row row) {
        long[] cells = row.list("cells").stream().mapToLong(Long.class::cast).toArray();
        Arrays.sort(cells);
        Track track = window.trackToFill(subjectOf(row));
        track.reserve(cells.length + 1);
        List<LaneRun> placed = new ArrayList<>(cells.length);
        for (long cell : cells) {
            LaneRun run = runs.get((int) (cell >>> Result.BITS));
            track.put(run, cell & CELL_MASK);
            placed.add(run);
        }
        if (row.get("kernels") != null) {
            track.putUses(placed, RowRecords.read(row::get, new KernelUse()));
        }
        return track;
    }

    private static void addFailure(List<LaneRun> runs, Track track, Row row) {
        Failure failure = Failure.of(
                SummaryReader.failureTexts(row),
                row.textOrNull("arguments"),
                Failure.Company.of(row.flag("nothing_passed"), row.number("failed_tests")));
        row.list("places").forEach(place -> track.putFailure(runs.get(((Number) place).intValue()), failure));
    }

    private static void addSeries(Window window, List<LaneRun> runs, Row row) {
        List<?> points = row.list("points");
        Track track = window.trackToFill(Subject.of(SummaryReader.seriesName(row)));
        track.reserve(points.size() / 2 + 1);
        for (int at = 0; at < points.size(); at += 2) {
            track.putValue(runs.get(((Double) points.get(at)).intValue()), (Double) points.get(at + 1));
        }
    }
}
