package io.clpulse.ingest.expectations;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Applies expectations to one run's verdicts. */
final class ExpectingSink implements RunSink {
    private final Baseline baseline;
    private final PatternList flakes;
    private final PatternList skips;
    private final RunSink sink;
    private final Map<Execution, SubtestFailures> openTests = new HashMap<>();

    /** By entry, the test whose death the entry's line excused. */
    private final Map<String, String> deaths = new HashMap<>();

    private record Execution(String test, int iteration) {}

    /** How the subtests of one execution went wrong, by the status that each had before it was rewritten. */
    private static final class SubtestFailures {
        final Set<Status> expected = EnumSet.noneOf(Status.class);
        final Set<Status> flaky = EnumSet.noneOf(Status.class);
        boolean unexpected;
    }

    ExpectingSink(Baseline baseline, PatternList flakes, PatternList skips, RunSink sink) {
        this.baseline = baseline;
        this.flakes = flakes;
        this.skips = skips;
        this.sink = sink;
    }

    @Override
    public void describe(RunInfo facts) {
        sink.describe(facts);
    }

    @Override
    public void emit(SpecificRecord payload) {
        if (payload instanceof Verdict verdict) {
            rewrite(verdict);
        }
        sink.emit(payload);
    }

    private synchronized void rewrite(Verdict verdict) {
        baseline.note(verdict.getTest(), verdict.getSubtest());
        String entry = verdict.getProgram();
        if (entry != null && verdict.getTest().startsWith(entry + '@')) {
            baseline.noteEntry(entry);
        }
        String skippedBy = skips.placeOf(verdict.getTest());
        if (skippedBy != null) {
            skip(verdict, skippedBy);
            return;
        }
        if (isListedFlake(verdict)) {
            verdict.setDeclaredFlake(true);
        }
        Execution execution = new Execution(verdict.getTest(), verdict.getIteration());
        if (verdict.getSubtest() == null) {
            rewriteTest(verdict, openTests.remove(execution));
        } else {
            rewriteSubtest(verdict, execution);
        }
    }

    private boolean isListedFlake(Verdict verdict) {
        return flakes.placeOf(verdict.getTest()) != null
                || (verdict.getSubtest() != null && flakes.placeOf(verdict.getTest(), verdict.getSubtest()) != null);
    }

    private void rewriteSubtest(Verdict verdict, Execution execution) {
        Status actual = verdict.getStatus();
        compareWithBaseline(verdict);
        if (!Statuses.isUnexpectedFailure(actual)) {
            return;
        }
        SubtestFailures failures = openTests.computeIfAbsent(execution, key -> new SubtestFailures());
        if (verdict.getStatus() == Status.EXPECTED_FAIL) {
            failures.expected.add(actual);
        } else if (verdict.getDeclaredFlake()) {
            failures.flaky.add(actual);
        } else {
            failures.unexpected = true;
        }
    }

    /** Subtests excuse their test only for the way they went wrong themselves: a mismatch excuses no crash. */
    private void rewriteTest(Verdict verdict, @Nullable SubtestFailures failures) {
        Status actual = verdict.getStatus();
        if (!Statuses.isUnexpectedFailure(actual)) {
            compareWithBaseline(verdict);
        } else if (failures == null) {
            rewriteOwnFailure(verdict);
        } else if (failures.unexpected) {
            // The baseline may list the test, but not for this subtest.
            return;
        } else if (failures.expected.contains(actual)) {
            expect(verdict);
        } else {
            compareWithBaseline(verdict);
            verdict.setDeclaredFlake(verdict.getDeclaredFlake() || failures.flaky.contains(actual));
        }
    }

    /** deqp-runner has a line for a suite's entry whenever a test in it fails, and only that line if the entry dies. */
    private void rewriteOwnFailure(Verdict verdict) {
        String test = verdict.getTest();
        String entry = verdict.getProgram();
        Status actual = verdict.getStatus();
        if (test.equals(entry) && baseline.expectsUnder(test, actual)) {
            // That line stands for its tests, and must not excuse a program that is missing.
            return;
        }
        if (entry != null
                && test.startsWith(entry + '@')
                && actual != Status.FAIL
                && baseline.find(test, null) == null
                && expectsDeath(entry, test, actual)) {
            expect(verdict);
        } else {
            compareWithBaseline(verdict);
        }
    }

    /** The line tells of one death, so it excuses one test. */
    private boolean expectsDeath(String entry, String test, Status actual) {
        Baseline.Entry line = baseline.find(entry, null);
        return line != null
                && line.expects(actual)
                && !baseline.expectsUnder(entry, actual)
                && deaths.computeIfAbsent(entry, first -> test).equals(test);
    }

    private void compareWithBaseline(Verdict verdict) {
        Baseline.Entry entry = baseline.find(verdict.getTest(), verdict.getSubtest());
        if (entry == null) {
            return;
        }
        Status actual = verdict.getStatus();
        String listing = "listed as " + entry.word() + " at " + entry.place();
        if (entry.expects(actual)) {
            expect(verdict);
        } else if (Statuses.isPass(actual)) {
            verdict.setStatus(Status.UNEXPECTED_PASS);
            verdict.setMessage("passed, but " + listing + "; remove that line");
        } else if (Statuses.isUnexpectedFailure(actual)) {
            String note = "(" + Names.of(actual) + ", but " + listing + ")";
            verdict.setOutput(verdict.getOutput() == null ? note : note + "\n" + verdict.getOutput());
        } else if (actual == Status.SKIP && !verdict.getDeclaredFlake()) {
            // As for deqp-runner, the baseline is stale. The verdict stays a skip, so that history sees no fix.
            String message = entry.name() + " was skipped, but is " + listing + "; remove that line";
            sink.emit(new Notice(Severity.FAILURE, message, verdict.getTest(), entry.place()));
        }
    }

    private static void expect(Verdict verdict) {
        verdict.setMessage(ExpectationLines.expectedMessage(verdict.getStatus(), verdict.getMessage()));
        verdict.setStatus(Status.EXPECTED_FAIL);
    }

    private static void skip(Verdict verdict, String place) {
        boolean ran = verdict.getStatus() != Status.SKIP;
        verdict.setMessage("skipped by " + place + (ran ? " (it gave " + Names.of(verdict.getStatus()) + ")" : ""));
        verdict.setStatus(Status.SKIP);
        verdict.setLenient(false);
    }
}
