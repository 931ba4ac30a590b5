package io.clpulse.ingest.gtest;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Unfinished;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.HeldLines;
import io.clpulse.ingest.text.Line;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * GoogleTest's console output, in OpenCV's dialect too.
 *
 * <p>A verdict counts only for the open test. Another start within a test is either something that it prints, or the
 * sign that it never ended. The lines from there on are held: its own verdict proves the first, and the end of the
 * log, its next start or too many lines prove the second.
 */
public final class GtestConsole implements LineReader {
    private static final Pattern RUNNING = Pattern.compile("Running (\\d{1,15}) tests? from ");
    private static final Pattern RAN = Pattern.compile("(\\d{1,15}) tests? from \\d+ test (?:suite|case)s? ran\\.");

    private final Results results;
    private final OpenCvTrace trace;
    private final OpenCvFacts openCv;
    private final GtestNotes notes;
    private final HeldLines held = new HeldLines();
    private TestOutput betweenTests = new TestOutput();
    private @Nullable Iteration iteration;
    private @Nullable OpenTest open;

    /** Only while held lines are read again: the offsets of the starts whose verdicts are among them. */
    private @Nullable Set<Long> startsWithVerdicts;

    private int iterations;
    private boolean repeated;
    private boolean moreIterationsDue;
    private boolean verdictIsAhead;
    private boolean complete = true;

    public GtestConsole(Results results) {
        this.results = results;
        this.trace = new OpenCvTrace(results);
        this.openCv = new OpenCvFacts(results);
        this.notes = new GtestNotes(results.facts());
    }

    public static boolean opens(String line) {
        Marker marker = Marker.find(line, 0);
        if (marker == null) {
            return GtestNotes.opens(line);
        }
        return belongsToAnother(marker)
                && (marker.kind() != Marker.Kind.RUN || marker.test().contains("."));
    }

    @Override
    public void read(String line) {
        Marker marker = Marker.find(line, 0);
        if (open != null) {
            readInTest(open, line, marker);
        } else if (marker != null) {
            readMarker(marker, line);
        } else if (!line.isEmpty()) {
            readBetweenTests(line);
        }
    }

    @Override
    public boolean isBetweenPrograms() {
        return open == null && (iteration == null || iteration.isInSummary());
    }

    @Override
    public boolean claims(String line) {
        Marker marker = Marker.find(line, 0);
        if (marker == null) {
            return false;
        }
        return open == null ? !isOpening(marker) : open.verdictIn(line, marker) != null;
    }

    @Override
    public long heldFrom() {
        return held.start();
    }

    @Override
    public boolean finish(Status fate) {
        if (!held.isEmpty()) {
            giveUpOnOpenTest();
        }
        abandon(fate);
        if (betweenTests.hasFailure() && !betweenTests.couldBeCompilerError()) {
            iteration();
        }
        closeIteration();
        boolean announced = notes.isAnnounced();
        describe();
        return complete && iterations > 0 && !announced && !moreIterationsDue;
    }

    private void readInTest(OpenTest test, String line, @Nullable Marker marker) {
        Marker verdict = marker == null ? null : test.verdictIn(line, marker);
        if (verdict != null) {
            held.take().forEach(quoted -> readOutput(test, quoted.text(), null));
            if (verdict.start() > 0) {
                readOutput(test, line.substring(0, verdict.start()), null);
            }
            close(test, verdict);
            return;
        }
        boolean starts = marker != null && belongsToAnother(marker);
        if (held.isEmpty() && (!starts || verdictIsAhead)) {
            readOutput(test, line, marker);
        } else if (startsWithVerdicts != null) {
            abandon(Status.INCOMPLETE);
            read(line);
        } else {
            held.add(results.line().withText(line));
            if (held.isFull() || (marker != null && test.isRestartedBy(marker))) {
                giveUpOnOpenTest();
            }
        }
    }

    private void readOutput(OpenTest test, String line, @Nullable Marker marker) {
        if (marker != null && marker.kind() == Marker.Kind.SKIP) {
            test.output().skipByOpenCv(marker.rest());
        } else if (marker != null && marker.kind() == Marker.Kind.PERFSTAT) {
            PerfStatistics.ofLine(marker.rest(), test.execution()).forEach(results::emit);
        } else if (!trace.read(line, test.execution(), test.output())) {
            test.output().add(line);
        }
    }

    private void readBetweenTests(String line) {
        if (iteration != null && iteration.isInSummary()) {
            notes.read(line, results.line().terminated());
            if (notes.isAnnounced()) {
                closeIteration();
            }
        } else if (iteration == null) {
            notes.read(line, results.line().terminated());
        }
        if (!trace.read(line, null, betweenTests)) {
            betweenTests.add(line);
            if (results.line().terminated()) {
                openCv.read(line);
            }
        }
    }

    private void readMarker(Marker marker, String line) {
        if (marker.start() > 0) {
            readBetweenTests(line.substring(0, marker.start()));
        }
        switch (marker.kind()) {
            case BANNER -> readBanner(marker, line);
            case RULE -> readRule(marker);
            case RUN -> start(marker);
            case DISABLED -> results.emit(results.next(marker.test()).verdict(Status.DISABLED));
            case PASSED, SKIPPED, FAILED -> readResult(marker);
            default -> betweenTests.add(line);
        }
    }

    private void readBanner(Marker marker, String line) {
        Matcher running = RUNNING.matcher(marker.rest());
        Matcher ran = RAN.matcher(marker.rest());
        if (running.lookingAt()) {
            closeIteration();
            betweenTests = new TestOutput();
            iteration().showsStarts();
            results.facts().plan(Long.parseLong(running.group(1)));
        } else if (ran.lookingAt()) {
            reportFailureBetweenTests(iteration());
            iteration().ran(Long.parseLong(ran.group(1)));
        } else {
            notes.read(line, results.line().terminated());
        }
    }

    private void readRule(Marker marker) {
        Iteration current = iteration();
        current.showsStarts();
        reportFailureBetweenTests(current);
        if (marker.rest().startsWith("Global test environment tear-down")) {
            current.tearDown();
        }
    }

    private void start(Marker marker) {
        Iteration current = iteration();
        current.showsStarts();
        reportFailureBetweenTests(current);
        if (!marker.rest().isEmpty()
                && (results.line().terminated() || marker.test().contains("."))) {
            open = new OpenTest(marker.test(), results.start(marker.test()), marker.parameters(), new TestOutput());
            verdictIsAhead = startsWithVerdicts != null
                    && startsWithVerdicts.contains(results.line().start());
        }
    }

    /** Outside a test, such a line belongs to the summary, or is a failure whose start the output does not show. */
    private void readResult(Marker marker) {
        boolean failure = marker.kind() == Marker.Kind.FAILED;
        boolean reported = marker.durationNs() != null || betweenTests.hasFailure();
        boolean afterSummary =
                iteration != null && failure && (iteration.isBrief() ? reported : betweenTests.hasFailure());
        if (iteration != null && iteration.isInSummary() && !afterSummary) {
            iteration.readSummary(marker);
        } else if (failure && reported) {
            TestOutput output = betweenTests;
            betweenTests = new TestOutput();
            Iteration current = iteration();
            Execution execution = results.next(marker.test(), current.isBrief() ? current.number() : 1);
            close(new OpenTest(marker.test(), execution, null, output), marker);
        } else if (failure) {
            results.notice(Severity.FAILURE, "a failure outside any test: " + Excerpt.clip(marker.rest()));
        }
    }

    private void close(OpenTest test, Marker marker) {
        Status stated = Objects.requireNonNull(marker.status());
        open = null;
        iteration().count(stated);
        results.emit(test.verdict(marker, stated));
        if (stated == Status.PASS && test.output().hasFailure()) {
            results.notice(test.output()
                    .failureNotice(
                            Severity.WARNING,
                            "passed, but printed a failure",
                            test.execution().test()));
        }
    }

    private void giveUpOnOpenTest() {
        Line current = results.line();
        List<Line> lines = held.take();
        results.at(lines.get(0));
        abandon(Status.INCOMPLETE);
        startsWithVerdicts = OpenTest.startsWithVerdicts(lines);
        for (Line line : lines) {
            results.at(line);
            read(line.text());
        }
        startsWithVerdicts = null;
        results.at(current);
    }

    private void abandon(Status fate) {
        if (open != null) {
            Verdict verdict =
                    Unfinished.verdict(open.execution(), fate, open.output().excerpt());
            verdict.setParameters(open.parameters());
            iteration().count(Status.INCOMPLETE);
            open = null;
            results.emit(verdict);
        }
    }

    private void reportFailureBetweenTests(Iteration current) {
        if (betweenTests.hasFailure()) {
            current.failOutsideTests(betweenTests.failureNotice(Severity.FAILURE, "a failure outside any test", null));
        }
        betweenTests = new TestOutput();
    }

    /** The iteration that is running tests; one begins if there is none. */
    private Iteration iteration() {
        if (iteration != null && iteration.isInSummary()) {
            closeIteration();
        }
        if (iteration == null) {
            if (!notes.isContinuing()) {
                results.origin().endProgram();
            }
            iteration = new Iteration(results, ++iterations);
            openCv.endPreamble();
            repeated = describe();
        }
        return iteration;
    }

    private void closeIteration() {
        if (iteration != null) {
            if (!iteration.isInSummary()) {
                reportFailureBetweenTests(iteration);
            }
            complete &= iteration.close();
            // From version 1.12 the environment is torn down after the last iteration only.
            moreIterationsDue = repeated && !iteration.isTornDown();
            iteration = null;
        }
    }

    private boolean describe() {
        results.facts().harness("gtest", results.program().orElse(openCv.isSeen() ? "opencv" : "gtest"));
        return notes.begin();
    }

    /** What only another test or another program prints. */
    private static boolean belongsToAnother(Marker marker) {
        return switch (marker.kind()) {
            case RUN -> true;
            case BANNER -> isOpening(marker) || RAN.matcher(marker.rest()).lookingAt();
            case FAILED -> marker.durationNs() != null;
            default -> false;
        };
    }

    private static boolean isOpening(Marker marker) {
        return marker.kind() == Marker.Kind.BANNER
                && RUNNING.matcher(marker.rest()).lookingAt();
    }
}
