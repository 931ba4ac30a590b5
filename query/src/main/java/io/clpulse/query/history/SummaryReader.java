package io.clpulse.query.history;

import io.clpulse.processors.history.FinishedRun;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.FailureText;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestSummary;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummary;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import io.clpulse.storage.tables.RowRecords;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;

/** Reads a stored run back into what the judgement takes. */
public final class SummaryReader {
    private static final Sql FAILED_TESTS = Sql.load(SummaryReader.class, "test-summaries.sql");
    private static final Sql ALL_TESTS = Sql.load(SummaryReader.class, "stored-tests.sql");
    private static final Sql ALL_TIMINGS = Sql.load(SummaryReader.class, "stored-timings.sql");
    private static final Sql VERDICTS = Sql.load(SummaryReader.class, "telling-verdicts.sql");

    private final Database database;

    private record VersionKey(String runId, long version) {
        static VersionKey of(Row row) {
            return new VersionKey(row.text("run_id"), row.number("version"));
        }
    }

    public SummaryReader(Database database) {
        this.database = database;
    }

    /** Whole, for each of these ended versions, which are rows of run_versions. */
    List<FinishedRun> read(List<Row> versions) {
        Map<VersionKey, List<TestSummary>> tests = read(ALL_TESTS, versions, TestSummary::new);
        Map<VersionKey, List<TimingSummary>> timings = read(ALL_TIMINGS, versions, TimingSummary::new);
        return versions.stream()
                .map(run -> FinishedRun.of(
                        run.text("run_id"),
                        RowRecords.read(run::get, new RunSummary()),
                        tests.getOrDefault(VersionKey.of(run), List.of()),
                        timings.getOrDefault(VersionKey.of(run), List.of())))
                .toList();
    }

    /** Only the tests that went wrong. A run that is still open is taken as it stands. */
    List<TestSummary> failures(StoredRun run) {
        String runId = run.facts().runId();
        Database ofRun = database.ofRuns(List.of(runId));
        if (run.facts().ending() != null) {
            return ofRun.list(FAILED_TESTS, row -> RowRecords.read(row::get, new TestSummary()), runId);
        }
        RunAggregate aggregate = RunAggregate.detailed();
        ofRun.forEach(
                VERDICTS,
                row -> aggregate.add(new Event(runId, row.number("seq"), row.instant("time"), verdict(row))),
                runId);
        return aggregate.tests().toList();
    }

    /** One for each cause in a row of test summaries. */
    static List<FailureText> failureTexts(Row row) {
        List<?> causes = row.list("causes");
        return causes.isEmpty()
                ? List.of(new FailureText(statusOf(row), row.textOrNull("message"), row.textOrNull("location")))
                : causes.stream()
                        .map(cause -> (Map<?, ?>) cause)
                        .map(cause -> new FailureText(
                                Names.parse(Status.class, String.valueOf(cause.get("status"))),
                                (String) cause.get("message"),
                                (String) cause.get("location")))
                        .toList();
    }

    /** With only the fields that name the series. */
    static TimingSummary seriesName(Row row) {
        TimingSummary series = new TimingSummary();
        series.setTest(row.textOrNull("test"));
        series.setSource(Names.parse(TimingSource.class, row.text("source")));
        series.setName(row.text("name"));
        series.setGlobalSize(row.textOrNull("global_size"));
        series.setLocalSize(row.textOrNull("local_size"));
        series.setSizeBytes(row.numberOrNull("size_bytes"));
        series.setUnit(row.text("unit"));
        return series;
    }

    static Status statusOf(Row row) {
        return Names.parse(Status.class, row.text("status"));
    }

    /** Sorted by part here and not by the query, which would lose the order within a part. */
    private <T extends SpecificRecord> Map<VersionKey, List<T>> read(Sql sql, List<Row> runs, Supplier<T> blank) {
        Map<VersionKey, Map<Long, List<T>>> parts = new HashMap<>();
        if (!runs.isEmpty()) {
            List<String> ids = runs.stream().map(run -> run.text("run_id")).toList();
            database.ofRuns(ids)
                    .forEach(
                            sql,
                            row -> parts.computeIfAbsent(VersionKey.of(row), version -> new TreeMap<>())
                                    .computeIfAbsent(row.number("part"), part -> new ArrayList<>())
                                    .add(RowRecords.read(row::get, blank.get())),
                            ids);
        }
        Map<VersionKey, List<T>> records = new HashMap<>();
        parts.forEach((version, ofRun) -> records.put(
                version, ofRun.values().stream().flatMap(List::stream).toList()));
        return records;
    }

    private static Verdict verdict(Row row) {
        Verdict verdict = Payloads.verdict(
                row.text("test"), row.textOrNull("subtest"), (int) row.number("iteration"), statusOf(row));
        verdict.setMessage(row.textOrNull("message"));
        verdict.setLocation(row.textOrNull("location"));
        verdict.setRetry(row.flag("retry"));
        verdict.setDeclaredFlake(row.flag("declared_flake"));
        verdict.setProgram(row.textOrNull("program"));
        verdict.setArguments(row.textOrNull("arguments"));
        return verdict;
    }
}
