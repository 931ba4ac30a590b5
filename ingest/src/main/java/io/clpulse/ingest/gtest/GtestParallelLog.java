package io.clpulse.ingest.gtest;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The console of gtest-parallel. It lists each test as it ends, and lists a failed one again after its output. */
public final class GtestParallelLog implements LineReader {
    private static final Pattern PROGRESS =
            Pattern.compile("\\[(\\d{1,9})/(\\d{1,9})] (\\S++)(.{0,200}) \\((\\d{1,12}) ms\\)");
    private static final Pattern OPENING = Pattern.compile("\\[0/\\d+] Running tests\\.\\.\\.");

    private final Results results;
    private @Nullable Verdict pending;
    private TestOutput output = new TestOutput();
    private long planned = -1;
    private long ended;
    private boolean anyFailed;

    public GtestParallelLog(Results results) {
        this.results = results;
        results.facts().harness("gtest", "gtest");
    }

    public static boolean opens(String indented) {
        String line = indented.stripLeading();
        if (!line.startsWith("[")) {
            return false;
        }
        Matcher progress = PROGRESS.matcher(line);
        return OPENING.matcher(line).matches()
                || (progress.matches() && progress.group(3).contains("."));
    }

    @Override
    public void read(String line) {
        Matcher progress = PROGRESS.matcher(line.stripLeading());
        if (!progress.matches()) {
            readOther(line);
            return;
        }
        String test = progress.group(3);
        String trouble = progress.group(4).strip();
        if (trouble.isEmpty() || pending == null || !pending.getTest().equals(test)) {
            flush();
            pending = results.next(test).verdict(Status.PASS);
            pending.setDurationNs(Long.parseLong(progress.group(5)) * Times.MILLISECOND_NS);
            pending.setDurationResolutionNs(Times.MILLISECOND_NS);
            planned = Long.parseLong(progress.group(2));
            ended++;
        }
        if (!trouble.isEmpty()) {
            boolean signalled = trouble.contains("signal") || trouble.contains("code -");
            fail(
                    pending,
                    trouble.contains("timed out") ? Status.TIMEOUT : signalled ? Status.CRASH : Status.FAIL,
                    trouble);
            flush();
        }
    }

    @Override
    public boolean isBetweenPrograms() {
        return false;
    }

    @Override
    public boolean claims(String line) {
        return true;
    }

    @Override
    public boolean finish(Status fate) {
        boolean whole = hasEnded();
        flush();
        return whole;
    }

    @Override
    public boolean hasEnded() {
        return planned >= 0 && ended >= planned && (pending == null || pending.getStatus() == Status.PASS);
    }

    /** Only a test that did not pass has its output shown. */
    private void readOther(String line) {
        if (pending != null && (GtestConsole.opens(line) || line.startsWith("Running main() from "))) {
            pending.setStatus(Status.INCOMPLETE);
        }
        if (line.startsWith("FAILED TESTS") && !anyFailed) {
            results.notice(Severity.FAILURE, "gtest-parallel lists failed tests that the log does not show");
        }
        if (line.startsWith("INTERRUPTED TESTS")) {
            results.notice(Severity.INCOMPLETE, "gtest-parallel was interrupted");
        }
        if (Marker.find(line, 0) != null) {
            output.endReport();
        }
        output.add(line);
    }

    private void fail(Verdict verdict, Status status, String trouble) {
        Verdict reported = output.verdict(new Execution(verdict.getTest(), null, verdict.getIteration()), Status.FAIL);
        anyFailed = true;
        verdict.setStatus(status);
        verdict.setMessage(Objects.requireNonNullElse(reported.getMessage(), trouble));
        verdict.setLocation(reported.getLocation());
        verdict.setOutput(reported.getOutput());
    }

    private void flush() {
        if (pending != null) {
            results.emit(pending);
        }
        pending = null;
        output = new TestOutput();
    }
}
