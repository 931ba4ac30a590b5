package io.clpulse.cli.questions;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.cli.terminal.RowPrinter;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.query.questions.ExecutionFilter;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.RunDetails;
import io.clpulse.query.questions.RunDetails.Finding;
import io.clpulse.query.questions.RunDetails.Notice;
import io.clpulse.query.questions.RunLabel;
import io.clpulse.query.questions.RunTimings;
import io.clpulse.query.questions.SeriesTiming;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.StoredBuild;
import io.clpulse.query.questions.TestResult;
import io.clpulse.schemas.Names;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's report for programs. Its tests are written as they come, because there can be a million. */
final class ReportData {
    private static final Columns<Notice> NOTICES = new Columns<Notice>()
            .add("severity", Notice::severity)
            .add("message", Notice::message)
            .add("test", Notice::test)
            .add("location", Notice::location);

    private static final Columns<Finding> FINDINGS = new Columns<Finding>()
            .add("kind", Finding::kind)
            .add("title", Finding::title)
            .add("alert_id", Finding::alertId);

    private static final Columns<RunDetails> RUN = new Columns<RunDetails>()
            .add("run_id", details -> details.run().runId())
            .add("outcome", details -> details.run().outcome())
            .add("ending", details -> details.run().ending())
            .add("source", details -> details.run().source())
            .add("job", details -> details.run().job())
            .add("suite", details -> details.run().suite())
            .add("suite_version", details -> details.run().suiteVersion())
            .add("host", RunDetails::host)
            .add("device", details -> details.run().device())
            .add("platform", RunDetails::platform)
            .add("driver_version", details -> details.run().driverVersion())
            .add("revision", details -> details.run().revision())
            .add("position", details -> details.run().position())
            .add("branch", details -> details.run().branch())
            .add("started_at", details -> details.run().startedAt())
            .add("selection", RunDetails::selection)
            .add("seed", RunDetails::seed)
            .add("properties", RunDetails::properties)
            .add("test_counts", RunDetails::testCounts)
            .add("subtest_counts", RunDetails::subtestCounts)
            .add("launches", RunDetails::launches)
            .add("lenient_passes", RunDetails::lenientPasses)
            .add("notices", details -> NOTICES.table(details.notices()).objects())
            .add("regressions", RunDetails::regressions)
            .add("findings", details -> FINDINGS.table(details.findings()).objects())
            .add("notes", RunDetails::notes)
            .add("arguments", RunDetails::arguments)
            .add("base", RunDetails::base)
            .add("base_run_id", RunDetails::judgedBase, RunLabel::runId)
            .add("base_position", RunDetails::judgedBase, RunLabel::position)
            .add("base_revision", RunDetails::judgedBase, RunLabel::revision);

    private static final Columns<SeriesTiming> TIMING = new Columns<SeriesTiming>()
            .addSeries(SeriesTiming::series)
            .add("unit", SeriesTiming::unit)
            .add("count", SeriesTiming::count)
            .add("samples", SeriesTiming::samples)
            .add("queue_to_submit_ns", SeriesTiming::queueToSubmitNs)
            .add("submit_to_start_ns", SeriesTiming::submitToStartNs)
            .add("start_to_end_ns", timing -> timing.series().source().equals("launch") ? timing.median() : null)
            .add("median", SeriesTiming::median)
            .add("p95", SeriesTiming::p95);

    private static final Columns<TestResult> TESTS = new Columns<TestResult>()
            .add("test", TestResult::test)
            .add("subtest", TestResult::subtest)
            .add("status", result -> result.standing().status())
            .add("fails_run", result -> result.standing().failsRun())
            .add("flaky", result -> result.standing().flaky())
            .add("executions", TestResult::executions)
            .add("failures", TestResult::failures)
            .add("failed_iterations", result -> result.failures() == 0 ? null : result.failedIterations())
            .add("duration_ns", TestResult::durationNs)
            .add("location", TestResult::location)
            .add("message", TestResult::message)
            .add("rerun", TestResult::rerun);

    private final Questions questions;
    private final Run run;
    private final int limit;
    private final EvidenceColumns evidence;

    ReportData(Questions questions, Run run, int limit) {
        this.questions = questions;
        this.run = run;
        this.limit = limit;
        this.evidence = new EvidenceColumns(questions);
    }

    void print(ReportSection section, TableFormat format, PrintWriter out) throws IOException {
        print(section, true, format, out);
    }

    private void print(ReportSection section, boolean alone, TableFormat format, PrintWriter out) throws IOException {
        RowPrinter printer = format.start(names(section), out);
        forEachRow(section, alone, cells -> {
            try {
                printer.print(cells);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        printer.finish();
    }

    /** One object: the run's facts, and an array for each section. */
    void printWholeAsJson(PrintWriter out) throws IOException {
        JsonGenerator json = new ObjectMapper().createGenerator(out).useDefaultPrettyPrinter();
        json.writeStartObject();
        List<@Nullable Object> facts = RUN.cells(questions.details(run));
        for (int column = 0; column < facts.size(); column++) {
            json.writeObjectField(RUN.names().get(column), facts.get(column));
        }
        for (ReportSection section : ReportSection.values()) {
            json.writeFieldName(Names.of(section));
            json.writeRawValue("");
            json.flush();
            print(section, false, TableFormat.JSON, out);
        }
        json.writeEndObject();
        json.flush();
        out.println();
    }

    private List<String> names(ReportSection section) {
        return switch (section) {
            case GROUPS -> GroupsView.COLUMNS.names();
            case TIMING -> TIMING.names();
            case TESTS -> TESTS.names();
            case KERNEL_FINDINGS -> evidence.findings().names();
            case STACKS -> EvidenceColumns.STACKS.names();
            case BUILDS -> evidence.builds(false).names();
            case API_ERRORS -> EvidenceColumns.API_ERRORS.names();
        };
    }

    private void forEachRow(ReportSection section, boolean alone, Consumer<List<@Nullable Object>> action) {
        String runId = run.runId();
        Slice slice = Slice.first(limit);
        switch (section) {
            case GROUPS -> forEach(questions.failures(run, limit), GroupsView.COLUMNS, action);
            case TIMING -> {
                RunTimings timings = questions.timings(run, limit);
                Stream.concat(timings.launches().listed().stream(), timings.measurements().listed().stream())
                        .forEach(timing -> action.accept(TIMING.cells(timing)));
            }
            case TESTS -> questions.forEachResult(run, limit, result -> action.accept(TESTS.cells(result)));
            case KERNEL_FINDINGS -> forEach(questions.findings(runId, null, slice), evidence.findings(), action);
            case STACKS -> forEach(questions.stacks(runId, ExecutionFilter.ANY, slice), EvidenceColumns.STACKS, action);
            case BUILDS ->
                forEach(
                        questions.builds(runId, ExecutionFilter.ANY, StoredBuild.Which.ALL, slice),
                        evidence.builds(alone),
                        action);
            case API_ERRORS ->
                forEach(questions.apiErrors(runId, ExecutionFilter.ANY, slice), EvidenceColumns.API_ERRORS, action);
        }
    }

    private static <T> void forEach(Found<T> items, Columns<T> columns, Consumer<List<@Nullable Object>> action) {
        items.listed().forEach(item -> action.accept(columns.cells(item)));
    }
}
