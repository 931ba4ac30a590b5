package io.clpulse.query.archive;

import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.RunDetails;
import io.clpulse.query.questions.RunDetails.Finding;
import io.clpulse.query.questions.RunDetails.Notice;
import io.clpulse.query.questions.RunTimings;
import io.clpulse.query.questions.SeriesTiming;
import io.clpulse.query.questions.TestResult;
import io.clpulse.query.questions.TestResult.Standing;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** The parts of one run's report. A run has results and timings once it has ended. */
final class RunReports {
    private static final Sql DETAILS = Sql.load(RunReports.class, "run-details.sql");
    private static final Sql RESULTS = Sql.load(RunReports.class, "run-results.sql");
    private static final Sql STANDINGS = Sql.load(RunReports.class, "run-standings.sql");
    private static final Sql TIMINGS = Sql.load(RunReports.class, "run-timings.sql");

    private final Database database;

    RunReports(Database database) {
        this.database = database;
    }

    RunDetails details(Run run) {
        return database.list(DETAILS, row -> details(run, row), run.runId()).get(0);
    }

    void forEachResult(Run run, int limit, Consumer<TestResult> action) {
        database.forEach(RESULTS, row -> action.accept(result(row)), run.runId(), limit);
    }

    Map<Standing, Long> standings(Run run) {
        Map<Standing, Long> counts = new HashMap<>();
        database.forEach(STANDINGS, row -> counts.put(standing(row), row.number("results")), run.runId());
        return counts;
    }

    RunTimings timings(Run run, int limit) {
        List<Row> rows = database.list(TIMINGS, row -> row, run.runId(), limit);
        return new RunTimings(listing(rows, "launch"), listing(rows, "measurement"));
    }

    private static Found<SeriesTiming> listing(List<Row> rows, String source) {
        List<Row> own =
                rows.stream().filter(row -> row.text("source").equals(source)).toList();
        return new Found<>(
                own.stream().map(RunReports::timing).toList(),
                own.isEmpty() ? 0 : own.get(0).number("total"));
    }

    private RunDetails details(Run run, Row row) {
        return new RunDetails(
                run,
                row.textOrNull("host"),
                row.textOrNull("platform"),
                row.textOrNull("selection"),
                row.textOrNull("arguments"),
                row.textOrNull("base"),
                row.numberOrNull("seed"),
                AnswerRows.map(row, "properties", String::valueOf),
                row.number("distinct_tests"),
                AnswerRows.counts(row, "test_counts"),
                AnswerRows.counts(row, "subtest_counts"),
                row.number("flaky_tests"),
                row.number("launch_count"),
                row.number("lenient_passes"),
                structs(row, "run_notices").stream()
                        .map(notice -> new Notice(
                                Names.parse(Severity.class, text(notice, "severity")),
                                text(notice, "message"),
                                (String) notice.get("test"),
                                (String) notice.get("location")))
                        .toList(),
                row.numberOrNull("regressions"),
                findings(row),
                PrunedRuns.withNote(database, run.runId(), AnswerRows.texts(row, "notes")),
                AnswerRows.labelOrNull(row, "base"));
    }

    static List<Finding> findings(Row row) {
        return structs(row, "findings").stream()
                .map(finding ->
                        new Finding(text(finding, "kind"), text(finding, "title"), (String) finding.get("alert_id")))
                .toList();
    }

    private static TestResult result(Row row) {
        return new TestResult(
                row.text("test"),
                row.textOrNull("subtest"),
                standing(row),
                row.number("executions"),
                row.number("failures"),
                AnswerRows.integers(row, "failed_iterations"),
                row.numberOrNull("duration_ns"),
                row.textOrNull("message"),
                row.textOrNull("location"),
                row.textOrNull("rerun"),
                row.textOrNull("output"),
                row.get("reason") == null ? null : Names.parse(Reason.class, row.text("reason")),
                row.textOrNull("explanation"));
    }

    private static Standing standing(Row row) {
        return new Standing(
                Names.parse(Status.class, row.text("status")),
                row.flag("fails_run"),
                row.flag("flaky"),
                row.get("mark") == null ? null : Names.parse(Mark.class, row.text("mark")));
    }

    private static SeriesTiming timing(Row row) {
        return new SeriesTiming(
                AnswerRows.series(row),
                row.text("unit"),
                row.number("count"),
                row.number("samples"),
                row.realOrNull("median"),
                row.realOrNull("p95"),
                row.realOrNull("median_queue_ns"),
                row.realOrNull("median_submit_ns"));
    }

    private static List<Map<?, ?>> structs(Row row, String column) {
        return row.list(column).stream().<Map<?, ?>>map(Map.class::cast).toList();
    }

    private static String text(Map<?, ?> struct, String field) {
        return (String) Objects.requireNonNull(struct.get(field));
    }
}
