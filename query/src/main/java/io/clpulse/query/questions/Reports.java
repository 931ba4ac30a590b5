package io.clpulse.query.questions;

import io.clpulse.query.questions.TestResult.Standing;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The parts of one run's report. A run has results and timings once it has ended. */
public final class Reports {
    private static final Sql DETAILS = Sql.load(Reports.class, "run-details.sql");
    private static final Sql RESULTS = Sql.load(Reports.class, "run-results.sql");
    private static final Sql STANDINGS = Sql.load(Reports.class, "run-standings.sql");
    private static final Sql TIMINGS = Sql.load(Reports.class, "run-timings.sql");

    private final Database database;

    /**
     * The series of launches, or those of measurements.
     *
     * @param listed those that took the most time in all first
     * @param total all series, listed or not
     */
    public record Listing(List<SeriesTiming> listed, long total) {}

    public record Timings(Listing launches, Listing measurements) {}

    public Reports(Database database) {
        this.database = database;
    }

    public RunDetails details(Run run) {
        return database.list(DETAILS, row -> RunDetails.of(run, row), run.runId())
                .get(0);
    }

    /** Those that fail the run first, then the others that went wrong; by name within each. */
    public void forEachResult(Run run, int limit, Consumer<TestResult> action) {
        database.forEach(RESULTS, row -> action.accept(TestResult.of(row)), run.runId(), limit);
    }

    /** How many tests and subtests have each standing. */
    public Map<Standing, Long> standings(Run run) {
        Map<Standing, Long> counts = new HashMap<>();
        database.forEach(STANDINGS, row -> counts.put(Standing.of(row), row.number("results")), run.runId());
        return counts;
    }

    /** Of each source, at most limit series. */
    public Timings timings(Run run, int limit) {
        List<Row> rows = database.list(TIMINGS, row -> row, run.runId(), limit);
        return new Timings(listing(rows, "launch"), listing(rows, "measurement"));
    }

    private static Listing listing(List<Row> rows, String source) {
        List<Row> own =
                rows.stream().filter(row -> row.text("source").equals(source)).toList();
        return new Listing(
                own.stream().map(SeriesTiming::of).toList(),
                own.isEmpty() ? 0 : own.get(0).number("total"));
    }
}
