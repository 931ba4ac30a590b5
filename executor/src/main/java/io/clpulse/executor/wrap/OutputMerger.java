package io.clpulse.executor.wrap;

import io.clpulse.executor.trace.LaunchOwner;
import io.clpulse.executor.trace.Trace;
import io.clpulse.ingest.read.Format;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Merges what one process prints with what it launches. Both are ordered by position in the output, so before a line
 * starts or ends a test, the launches made before that line go to the test that was open.
 */
final class OutputMerger implements RunSink {
    private final Program program;
    private final ProcessMerger merger;
    private final Trace trace;
    private final Set<String> retried;
    private final long firstPosition;
    private final ProcessOutput output;
    private final Map<String, LaunchOwner> open = new HashMap<>();
    private final Map<String, Integer> executions = new HashMap<>();
    private final Set<String> passed = new HashSet<>();
    private final Set<String> failed = new LinkedHashSet<>();
    private final List<Verdict> cutShort = new ArrayList<>();
    private final Set<String> printedDevices = new HashSet<>();
    private Totals totals = new Totals();
    private @Nullable ResultsFile results;
    private @Nullable FileStamp ctsFile;
    private boolean completed;
    private long steps;
    private boolean failureReported;

    OutputMerger(Program program, ProcessMerger merger, Trace trace, Set<String> retried, long firstPosition) {
        this.program = program;
        this.merger = merger;
        this.trace = trace;
        this.retried = retried;
        this.firstPosition = firstPosition;
        this.output = new ProcessOutput(program, this, () -> !open.isEmpty());
    }

    /** Takes what the program printed, for the user to see. */
    interface Shown {
        void write(byte[] bytes, int length) throws IOException;
    }

    /** Call this just before the process starts. */
    ProcessBuilder prepare(Invocation invocation) throws IOException {
        ProcessBuilder builder = program.builder(invocation);
        // CTest relays its tests' output, and gives their verdicts itself.
        if (!program.name().equals("ctest")) {
            builder.environment().put(PytestPlugin.MODE, "run");
        }
        if (Pytest.firstOwnArgument(program).isPresent()) {
            PytestPlugin.insist(builder);
        }
        boolean whole = invocation.command().equals(program.command())
                && invocation.unset().isEmpty();
        results = program.results().map(file -> new ResultsFile(file, whole)).orElse(null);
        ctsFile = whole
                ? program.ctsReport().map(report -> FileStamp.of(report.file())).orElse(null)
                : null;
        return builder;
    }

    /** Takes all that came through the pipe, of which a plug-in's part is not shown. */
    void accept(byte[] bytes, int length, Shown shown) throws IOException {
        output.accept(bytes, length, shown);
    }

    Optional<Format> format() {
        return output.format().or(() -> results == null ? Optional.empty() : results.format());
    }

    /** Counts the starts and verdicts of tests. */
    long steps() {
        return steps;
    }

    boolean reportedFailure() {
        return failureReported;
    }

    /** Emits the launches of the test that is running, but none past a line that the reader has yet to decide on. */
    void catchUp() {
        trace.drain(firstPosition + (trace.isFillingUp() ? output.position() : output.settled()) + 1, scope());
    }

    /** Reads what is left. The verdicts of the tests in flight wait for {@link #endTestsInFlight}. */
    Ending finish() {
        recordCutShort();
        completed = output.finish(results != null);
        if (results != null) {
            readResults(results);
        }
        return completed && format().isPresent() ? Ending.COMPLETED : Ending.TRUNCATED;
    }

    private void readResults(ResultsFile report) {
        boolean failedInOutput = failureReported;
        report.readInto(
                new RunSink() {
                    @Override
                    public void describe(RunInfo facts) {
                        OutputMerger.this.describe(facts);
                    }

                    @Override
                    public void emit(SpecificRecord payload) {
                        if (payload instanceof Verdict verdict) {
                            record(verdict);
                        } else {
                            OutputMerger.this.emit(payload);
                        }
                    }
                },
                output.format().isEmpty());
        failureReported = failedInOutput || report.explainsBadStatus();
    }

    /** Emits the failures that only words show, or warnings in their place. Returns whether it gave a failure. */
    boolean settleHearsay(boolean believed) {
        List<Notice> told = output.hearsay();
        for (Notice notice : told) {
            notice.setSeverity(believed ? Severity.FAILURE : Severity.WARNING);
            emit(notice);
        }
        return believed && !told.isEmpty();
    }

    /** Emits the last launches, and returns the commands that were in flight. */
    List<Launch> endTrace() {
        return trace.drainAll(scope());
    }

    /** Returns whether there was any. */
    boolean endTestsInFlight(Consumer<Verdict> fate) {
        cutShort.forEach(fate.andThen(this::record));
        return !cutShort.isEmpty();
    }

    Attempt.Result result(boolean complete, boolean diedOutsideTests, boolean died) {
        program.ctsReport().ifPresent(this::endCtsReport);
        program.checkDevice(trace.latestDevices().isEmpty() ? printedDevices : trace.latestDevices());
        merger.endProcess(executions, totals);
        return new Attempt.Result(format(), complete, died, diedOutsideTests, executions, passed, failed);
    }

    private void endCtsReport(CtsReport report) {
        try {
            // One that died before it printed anything must not leave an earlier run's file standing.
            if (isCts() || (format().isEmpty() && !program.isScript() && program.mentions(Cts.SIGNS))) {
                report.endProcess(ctsFile != null && ctsFile.isFresh(), completed);
            }
        } catch (IOException e) {
            merger.notice(Severity.INCOMPLETE, "cannot write %s: %s".formatted(report.file(), Problems.reason(e)));
        }
    }

    private boolean isCts() {
        return output.format().equals(Optional.of(Format.CTS));
    }

    @Override
    public void describe(RunInfo facts) {
        if (facts.getDevice() != null) {
            printedDevices.add(facts.getDevice());
        }
        merger.describe(facts);
    }

    @Override
    public void emit(SpecificRecord payload) {
        if (payload instanceof Verdict verdict && results != null) {
            results.shown(verdict, output.isFromPytest());
        }
        if (payload instanceof TestStarted started) {
            start(started);
        } else if (payload instanceof Verdict verdict && isCutShort(verdict)) {
            cutShort.add(verdict);
        } else if (payload instanceof Verdict verdict) {
            reachLine();
            record(verdict);
        } else if (payload instanceof Totals stated) {
            totals = stated;
        } else if (payload instanceof Launch launch) {
            launch.setIteration(merger.iteration(launch.getTest(), launch.getIteration()));
            if (!trace.isLoaded()) {
                merger.emit(launch);
            }
        } else if (payload instanceof Measurement measurement) {
            measurement.setIteration(merger.iteration(measurement.getTest(), measurement.getIteration()));
            merger.emit(measurement);
        } else {
            failureReported |= payload instanceof Notice notice && notice.getSeverity() == Severity.FAILURE;
            merger.emit(payload);
        }
    }

    private void start(TestStarted started) {
        reachLine();

        started.setIteration(merger.iteration(started.getTest(), started.getIteration()));
        open.put(
                started.getTest(),
                new LaunchOwner(started.getTest(), started.getSubtest(), started.getIteration(), false));
        steps += started.getSubtest() == null ? 1 : 0;
        merger.emit(started);
    }

    /** Takes a verdict as the process numbers it. */
    void record(Verdict verdict) {
        String test = verdict.getTest();
        executions.merge(test, verdict.getIteration(), Math::max);
        // A program that is retried whole may repeat its tests, and those repeats are no retries.
        verdict.setRetry(verdict.getRetry() || (retried.contains(test) && verdict.getIteration() == 1));
        verdict.setIteration(merger.iteration(test, verdict.getIteration()));
        if (verdict.getSubtest() == null) {
            trace.endTest(test);
            open.remove(test);
            steps++;
        } else {
            open.replace(test, new LaunchOwner(test, null, verdict.getIteration(), false));
        }
        doubt(verdict);
        if (Statuses.isUnexpectedFailure(verdict.getStatus()) || verdict.getStatus() == Status.UNEXPECTED_PASS) {
            failureReported = true;
            verdict.setRerun(verdict.getRerun() == null ? rerun(test) : verdict.getRerun());
        }
        if (isCts()) {
            program.ctsReport().ifPresent(report -> report.add(verdict));
        }
        merger.emit(verdict);
        // Only now, because the sink's expectations may have found the failure to be a known one.
        if (Statuses.isUnexpectedFailure(verdict.getStatus())) {
            failed.add(test);
        } else if (verdict.getSubtest() == null && Statuses.isGood(verdict.getStatus())) {
            passed.add(test);
        }
    }

    /** Takes back a verdict that looks better than what happened. */
    private void doubt(Verdict verdict) {
        boolean skipped = verdict.getStatus() == Status.SKIP;
        if (skipped
                && failureReported
                && harness().orElse(null) instanceof GoogleTest googleTest
                && googleTest.failsFast()) {
            verdict.setStatus(Status.NOT_RUN);
        } else if (results != null && format().isEmpty() && (skipped || verdict.getStatus() == Status.PASS)) {
            verdict.setStatus(Status.INCOMPLETE);
            verdict.setMessage(results.problem().orElse(null));
        }
    }

    private String rerun(String test) {
        Optional<String> alone = output.pytestRerun(test);
        Optional<Harness> harness = harness();
        try {
            if (alone.isEmpty() && harness.isPresent()) {
                alone = harness.get().rerun(test, executions::containsKey);
            }
        } catch (IOException unreadable) {
            return program.rerun();
        }
        return alone.orElseGet(program::rerun);
    }

    private Optional<Harness> harness() {
        return output.format().flatMap(format -> Harness.of(format, program));
    }

    private void reachLine() {
        trace.drain(firstPosition + output.causeEnd(), openTest());
        recordCutShort();
    }

    /** Such a test has no last line, so it stays open until the next one starts or the program ends. */
    private static boolean isCutShort(Verdict verdict) {
        return verdict.getStatus() == Status.INCOMPLETE || verdict.getStatus() == Status.CRASH;
    }

    private void recordCutShort() {
        cutShort.forEach(verdict -> record(trace.sceneOfTest(verdict.getTest()).addTo(verdict)));
        cutShort.clear();
    }

    private LaunchOwner scope() {
        if (output.format().isPresent()) {
            return openTest();
        }
        // A report does not say when its tests ran.
        return results != null
                ? new LaunchOwner(null, null, 1, true)
                : new LaunchOwner(program.name(), null, merger.iteration(program.name(), 1), true);
    }

    /** With several open at once, as under the CTS's worker threads, the output cannot tell. */
    private LaunchOwner openTest() {
        return open.size() == 1 && !output.isParallel()
                ? open.values().iterator().next()
                : LaunchOwner.NONE;
    }
}
