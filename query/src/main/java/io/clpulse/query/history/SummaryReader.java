package io.clpulse.query.history;

import io.clpulse.processors.history.FinishedRun;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.FailureText;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestSummary;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummary;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.List;
import java.util.Map;

/** Reads a stored run back into what the judgement takes. */
public final class SummaryReader {
    private static final Sql TESTS = Sql.load(SummaryReader.class, "test-summaries.sql");
    private static final Sql TIMINGS = Sql.load(SummaryReader.class, "timing-summaries.sql");
    private static final Sql VERDICTS = Sql.load(SummaryReader.class, "telling-verdicts.sql");

    private final Database database;

    public SummaryReader(Database database) {
        this.database = database;
    }

    /** A run that has ended, whole. */
    public FinishedRun read(StoredRun run) {
        String runId = run.facts().runId();
        return FinishedRun.of(
                runId,
                run.summary(),
                database.list(TESTS, SummaryReader::test, runId, false),
                database.list(TIMINGS, SummaryReader::timing, runId));
    }

    /** Only the tests that went wrong. A run that is still open is taken as it stands. */
    List<TestSummary> failures(StoredRun run) {
        String runId = run.facts().runId();
        if (run.facts().ending() != null) {
            return database.list(TESTS, SummaryReader::test, runId, true);
        }
        RunAggregate aggregate = RunAggregate.detailed();
        database.forEach(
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

    private static TimingSummary timing(Row row) {
        TimingSummary series = seriesName(row);
        series.setCount(row.number("count"));
        series.setSamples(row.number("samples"));
        series.setMedian(row.realOrNull("median"));
        series.setRerunMedians(
                row.list("rerun_medians").stream().map(Double.class::cast).toList());
        return series;
    }

    private static TestSummary test(Row row) {
        TestSummary test = new TestSummary();
        test.setTest(row.text("test"));
        test.setSubtest(row.textOrNull("subtest"));
        test.setStatus(statusOf(row));
        test.setExecutions((int) row.number("executions"));
        test.setPasses((int) row.number("passes"));
        test.setFailures((int) row.number("failures"));
        test.setRetries((int) row.number("retries"));
        test.setFailsRun(row.flag("fails_run"));
        test.setDeclaredFlake(row.flag("declared_flake"));
        test.setMedianDurationNs(row.numberOrNull("median_duration_ns"));
        test.setDurationResolutionNs(row.numberOrNull("duration_resolution_ns"));
        test.setRerunDurationsNs(
                row.list("rerun_durations_ns").stream().map(Long.class::cast).toList());
        test.setMessage(row.textOrNull("message"));
        test.setLocation(row.textOrNull("location"));
        test.setCauses(failureTexts(row));
        test.setProgram(row.textOrNull("program"));
        test.setNothingPassed((Boolean) row.get("nothing_passed"));
        return test;
    }

    private static Verdict verdict(Row row) {
        Verdict verdict = Payloads.verdict(
                row.text("test"), row.textOrNull("subtest"), (int) row.number("iteration"), statusOf(row));
        verdict.setMessage(row.textOrNull("message"));
        verdict.setLocation(row.textOrNull("location"));
        verdict.setRetry(row.flag("retry"));
        verdict.setDeclaredFlake(row.flag("declared_flake"));
        verdict.setProgram(row.textOrNull("program"));
        return verdict;
    }
}
