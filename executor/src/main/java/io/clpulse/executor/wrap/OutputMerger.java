package io.clpulse.executor.wrap;

import io.clpulse.executor.trace.LaunchOwner;
import io.clpulse.executor.trace.Trace;
import io.clpulse.ingest.read.Format;
import io.clpulse.ingest.read.LiveLog;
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
    private final LiveLog log;
    private final Map<String, LaunchOwner> open = new HashMap<>();
    private final Map<String, Integer> executions = new HashMap<>();
    private final Set<String> passed = new HashSet<>();
    private final Set<String> failed = new LinkedHashSet<>();
    private final List<Verdict> cutShort = new ArrayList<>();
    private Totals totals = new Totals();
    private long position;
    private long lastLineEnd;
    private long steps;
    private boolean failureReported;

    OutputMerger(Program program, ProcessMerger merger, Trace trace, Set<String> retried, long firstPosition) {
        this.program = program;
        this.merger = merger;
        this.trace = trace;
        this.retried = retried;
        this.firstPosition = firstPosition;
        this.position = firstPosition;
        this.log = new LiveLog(this, program.ownCommand());
    }

    /** Takes what the program printed, for the user to see. */
    interface Shown {
        void write(byte[] bytes, int length) throws IOException;
    }

    /** Call this just before the process starts. */
    ProcessBuilder prepare(Invocation invocation) throws IOException {
        return program.builder(invocation);
    }

    /** Takes all that came through the pipe, of which a plug-in's part is not shown. */
    void accept(byte[] bytes, int length, Shown shown) throws IOException {
        shown.write(bytes, length);
        for (int end = length; end > 0; end--) {
            if (bytes[end - 1] == '\n') {
                lastLineEnd = position + end;
                break;
            }
        }
        position += length;
        log.accept(bytes, 0, length);
    }

    Optional<Format> format() {
        return log.format();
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
        long settled = firstPosition + log.settled();
        trace.drain((settled >= lastLineEnd || trace.isFillingUp() ? position : settled) + 1, scope());
    }

    /** Reads what is left. The verdicts of the tests in flight wait for {@link #endTestsInFlight}. */
    Ending finish() {
        recordCutShort();
        return log.finish();
    }

    /** Emits the failures that only words show, or warnings in their place. Returns whether it gave a failure. */
    boolean settleHearsay(boolean believed) {
        List<Notice> told = log.hearsay();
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
        merger.endProcess(executions, totals);
        return new Attempt.Result(format(), complete, died, diedOutsideTests, executions, passed, failed);
    }

    @Override
    public void describe(RunInfo facts) {
        merger.describe(facts);
    }

    @Override
    public void emit(SpecificRecord payload) {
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
            open.remove(test);
            steps++;
        } else {
            open.replace(test, new LaunchOwner(test, null, verdict.getIteration(), false));
        }
        if (verdict.getStatus() == Status.SKIP
                && failureReported
                && googleTest().filter(GoogleTest::failsFast).isPresent()) {
            verdict.setStatus(Status.NOT_RUN);
        }
        if (Statuses.isUnexpectedFailure(verdict.getStatus())) {
            failureReported = true;
            verdict.setRerun(RerunCommand.of(program, rerun(test), List.of(ChosenDevice.Family.values())));
        }
        merger.emit(verdict);
        // Only now, because the sink's expectations may have found the failure to be a known one.
        if (Statuses.isUnexpectedFailure(verdict.getStatus())) {
            failed.add(test);
        } else if (verdict.getSubtest() == null && Statuses.isGood(verdict.getStatus())) {
            passed.add(test);
        }
    }

    /** No filter picks a test whose name holds its arguments. */
    private List<String> rerun(String test) {
        return googleTest()
                .filter(harness -> !program.isInterpreter() && !test.contains(" ["))
                .map(harness -> harness.rerun(test))
                .orElse(program.command());
    }

    private Optional<GoogleTest> googleTest() {
        return format().filter(Format.GTEST::equals).map(format -> new GoogleTest(program, program.environment()));
    }

    private void reachLine() {
        trace.drain(firstPosition + log.lineEnd(), openTest());
        recordCutShort();
    }

    /** Such a test has no last line, so it stays open until the next one starts or the program ends. */
    private static boolean isCutShort(Verdict verdict) {
        return verdict.getStatus() == Status.INCOMPLETE || verdict.getStatus() == Status.CRASH;
    }

    private void recordCutShort() {
        cutShort.forEach(this::record);
        cutShort.clear();
    }

    private LaunchOwner scope() {
        return format().isEmpty()
                ? new LaunchOwner(program.name(), null, merger.iteration(program.name(), 1), true)
                : openTest();
    }

    /** With several open at once, as under the CTS's worker threads, the output cannot tell. */
    private LaunchOwner openTest() {
        return open.size() == 1 ? open.values().iterator().next() : LaunchOwner.NONE;
    }
}
