package io.clpulse.query.archive;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.SeriesName;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.TestGrid;
import io.clpulse.query.questions.TestGrid.Sample;
import io.clpulse.query.questions.TestGrid.Square;
import io.clpulse.query.questions.TestTimes;
import io.clpulse.query.questions.TestTimes.AcrossDevices;
import io.clpulse.query.questions.TestTimes.Median;
import io.clpulse.query.questions.TestTimes.OnDevice;
import io.clpulse.query.questions.Trend;
import io.clpulse.schemas.Lane;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows one test through some builds of a suite, on all its devices. */
final class TestLanes {
    private static final Sql RESULTS = Sql.load(TestLanes.class, "test-results.sql");
    private static final Sql TIMES = Sql.load(TestLanes.class, "trend-points.sql", "test-times.sql");

    private final Database database;
    private final SuiteBuilds builds;
    private final List<LaneRun> runs;
    private final Map<String, Integer> places;
    private final Map<Lane, RecordedSteps> steps = new HashMap<>();

    TestLanes(Database database, SuiteBuilds builds) {
        this.builds = builds;
        this.runs = builds.runs();
        this.places = builds.places();
        this.database = database.ofRuns(StoredRuns.ids(runs));
    }

    TestGrid results(String test, @Nullable String subtest) {
        Map<String, Row> rows = new HashMap<>();
        database.forEach(RESULTS, row -> rows.put(StoredRuns.id(row), row), test, subtest);
        List<Square> squares = new ArrayList<>();
        Deque<Sample> causes = new ArrayDeque<>();
        for (LaneRun run : runs) {
            Row row = rows.get(run.runId());
            if (row != null) {
                String cause = row.flag("wrong") ? FailureCause.of(row).id() : null;
                squares.add(square(run, row, cause));
                if (cause != null) {
                    causes.removeIf(earlier -> earlier.id().equals(cause));
                    causes.addFirst(new Sample(
                            cause, row.text("status"), row.textOrNull("message"), row.textOrNull("location")));
                }
            }
        }
        return new TestGrid(builds.labels(), builds.hasEarlier(), squares, List.copyOf(causes));
    }

    /** The slice is of the series. A null test stands for what is outside tests. */
    TestTimes times(@Nullable String test, @Nullable String name, Slice slice) {
        List<AcrossDevices> series = database
                .list(
                        TIMES,
                        row -> row,
                        StoredRuns.ids(runs),
                        null,
                        Objects.toString(test, ""),
                        name,
                        slice.limit(),
                        slice.offset())
                .stream()
                .collect(groupingBy(row -> row.text("id"), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(this::acrossDevices)
                .toList();
        return new TestTimes(builds.labels(), series);
    }

    private Square square(LaneRun run, Row row, @Nullable String cause) {
        return new Square(
                placeOf(run.runId()),
                run.lane().device(),
                run.runId(),
                row.text("status"),
                row.flag("flaky"),
                row.number("executions"),
                row.number("failures"),
                row.textOrNull("mark"),
                row.textOrNull("explanation"),
                cause);
    }

    private AcrossDevices acrossDevices(List<Row> rows) {
        SeriesName name = AnswerRows.series(rows.get(0));
        String unit = rows.get(0).text("unit");
        Map<String, Double> values = new HashMap<>();
        rows.forEach(row -> values.put(runs.get((int) row.number("place") - 1).runId(), row.real("median")));
        List<OnDevice> devices = new ArrayList<>();
        StoredRuns.byLane(runs).forEach((lane, ofLane) -> {
            List<Integer> timed = IntStream.range(0, ofLane.size())
                    .filter(at -> values.containsKey(ofLane.get(at).runId()))
                    .boxed()
                    .toList();
            if (!timed.isEmpty()) {
                LaneWindow window = new LaneWindow(lane, database, builds.stored(), ofLane);
                List<LaneSeries.Shift> shifts = steps.computeIfAbsent(lane, absent -> new RecordedSteps(window))
                        .of(name.subject(unit));
                List<Double> medians = timed.stream()
                        .map(at ->
                                Objects.requireNonNull(values.get(ofLane.get(at).runId())))
                        .toList();
                devices.add(onDevice(
                        new LaneSeries(lane, "", name, unit, 0, false, shifts, timed, medians).in(window.shown())));
            }
        });
        return new AcrossDevices(name, unit, devices);
    }

    private OnDevice onDevice(Trend trend) {
        return new OnDevice(
                trend.device(),
                trend.points().stream()
                        .map(point -> new Median(
                                placeOf(point.run().runId()), point.run().runId(), point.value()))
                        .toList(),
                trend.steps());
    }

    private int placeOf(String runId) {
        return Objects.requireNonNull(places.get(runId));
    }
}
