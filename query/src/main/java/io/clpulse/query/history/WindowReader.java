package io.clpulse.query.history;

import io.clpulse.processors.history.HistoryStore.Place;
import io.clpulse.processors.history.LaneRun;
import io.clpulse.processors.history.Result;
import io.clpulse.processors.history.Subject;
import io.clpulse.processors.history.Track;
import io.clpulse.processors.history.Window;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummary;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads one lane's window. A test comes as one row with a number for each run, which keeps millions of results quick. */
final class WindowReader {
    private static final Sql RUNS = Sql.load(WindowReader.class, "runs.sql");
    private static final Sql SIZES = Sql.load(WindowReader.class, "sizes.sql");
    private static final Sql TESTS = Sql.load(WindowReader.class, "tests.sql");
    private static final Sql TIMINGS = Sql.load(WindowReader.class, "timings.sql");
    private static final long CELL_MASK = (1L << Result.BITS) - 1;

    private final Database database;
    private final Map<String, Long> versions = new HashMap<>();

    WindowReader(Database database) {
        this.database = database;
    }

    Window read(Lane lane, Place before) {
        List<LaneRun> unsized = new Window(mainBranchRuns(lane, before)).runs();
        Map<String, Long> sizes = new HashMap<>();
        forEach(SIZES, unsized, row -> sizes.put(row.text("run_id"), row.number("results")));
        Window window = new Window(unsized.stream()
                .map(run -> run.withResults(sizes.getOrDefault(run.runId(), 0L)))
                .toList());
        forEach(TESTS, window.runs(), row -> addTest(window, row));
        forEach(TIMINGS, window.runs(), row -> addSeries(window, row));
        return window;
    }

    private List<LaneRun> mainBranchRuns(Lane lane, Place before) {
        List<LaneRun> runs = new ArrayList<>();
        database.forEach(
                RUNS,
                row -> {
                    LaneRun run = RunRows.facts(row);
                    if (run.isHistory() && versions.putIfAbsent(row.text("run_id"), row.number("version")) == null) {
                        runs.add(run);
                    }
                },
                lane.suite(),
                lane.device(),
                before.topicId(),
                before.partition(),
                before.offset());
        return runs;
    }

    private void forEach(Sql sql, List<LaneRun> runs, Consumer<Row> action) {
        List<String> ids = runs.stream().map(LaneRun::runId).toList();
        if (!ids.isEmpty()) {
            database.forEach(sql, action, ids, ids.stream().map(versions::get).toList());
        }
    }

    private static void addTest(Window window, Row row) {
        List<?> cells = row.list("cells");
        Track track = window.trackToFill(new Subject(row.text("test"), row.textOrNull("subtest"), null));
        track.reserve(cells.size() + 1);
        for (Object placed : cells) {
            long cell = (Long) placed;
            track.put(window.runs().get((int) (cell >>> Result.BITS)), cell & CELL_MASK);
        }
    }

    private static void addSeries(Window window, Row row) {
        TimingSummary series = new TimingSummary();
        series.setTest(row.textOrNull("test"));
        series.setSource(Names.parse(TimingSource.class, row.text("source")));
        series.setName(row.text("name"));
        series.setGlobalSize(row.textOrNull("global_size"));
        series.setLocalSize(row.textOrNull("local_size"));
        series.setSizeBytes(row.numberOrNull("size_bytes"));
        series.setUnit(row.text("unit"));
        List<?> points = row.list("points");
        Track track = window.trackToFill(Subject.of(series));
        track.reserve(points.size() / 2 + 1);
        for (int at = 0; at < points.size(); at += 2) {
            track.putValue(window.runs().get(((Double) points.get(at)).intValue()), (Double) points.get(at + 1));
        }
    }
}
