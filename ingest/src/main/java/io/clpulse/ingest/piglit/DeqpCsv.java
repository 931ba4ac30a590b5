package io.clpulse.ingest.piglit;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** deqp-runner's results.csv and failures.csv. The rows are sorted, so a test comes before its subtests. */
public final class DeqpCsv implements LineReader {
    /** It writes commas and no quotation marks; a spreadsheet may have saved the file since. */
    private static final Pattern ROW =
            Pattern.compile("\"?(.+?)\"? ?[,;\\t] ?\"?([A-Z][A-Za-z]++(?:\\([A-Za-z]++\\))?)\"?"
                    + "(?: ?[,;\\t] ?\"?([\\d.,eE+-]*?)\"?)?[,;\\t]{0,20}");

    private static final Pattern SURE_STATUS = Pattern.compile(
            "Pass|Fail|Skip|Warn|Crash|Timeout|Missing|Flake|KnownFlake|ExpectedFail|Unexpected(?:Pass|Improvement.*)");
    private static final Pattern HEADER = Pattern.compile("(?i)[,;\\t][ \"]?(?:status|result)\\b");
    private static final int LONGEST_ROW = 4096;

    private final Results results;
    private boolean begun;
    private boolean timed;
    private boolean complete = true;

    public DeqpCsv(Results results) {
        this.results = results;
        results.facts().harness("deqp-runner", "piglit");
    }

    public static boolean opens(String line) {
        Matcher row = row(line);
        return row != null && SURE_STATUS.matcher(row.group(2)).matches();
    }

    @Override
    public void read(String line) {
        String cells = StringUtils.strip(line, ",; \t\"");
        begun = begun || opens(line);
        if (cells.isEmpty() || cells.startsWith("#") || (!begun && isTitleOrHeader(cells))) {
            return;
        }
        Matcher row = row(line);
        if (row == null) {
            results.notice(Severity.INCOMPLETE, "a row is not name,status,seconds: " + Excerpt.clip(line));
            return;
        }
        Long durationNs = Times.secondsAsNs(Objects.toString(row.group(3), ""));
        if (!results.line().terminated()) {
            complete = durationNs != null || !timed;
            results.notice(Severity.WARNING, "the last row has no line ending, so the file may be cut short");
        }
        timed = durationNs != null;
        emit(execution(row.group(1)), row.group(2), durationNs);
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
        return complete;
    }

    private static boolean isTitleOrHeader(String cells) {
        return StringUtils.containsNone(cells, ",;\t") || HEADER.matcher(cells).find();
    }

    private static @Nullable Matcher row(String line) {
        if (line.length() > LONGEST_ROW || line.startsWith("#")) {
            return null;
        }
        Matcher row = ROW.matcher(line.strip());
        return row.matches() ? row : null;
    }

    private Execution execution(String name) {
        for (int at = name.indexOf('@'); at > 0; at = name.indexOf('@', at + 1)) {
            String test = name.substring(0, at);
            if (results.hasRun(test)) {
                return new Execution(test, name.substring(at + 1), 1);
            }
        }
        return results.next(name);
    }

    /** A Flake failed, then gave another result when it ran again. */
    private void emit(Execution execution, String word, @Nullable Long durationNs) {
        Status status = status(word);
        boolean plain = word.equalsIgnoreCase(status.name());
        Verdict verdict = execution.verdict(status, plain ? null : "deqp-runner reports " + word);
        verdict.setDurationNs(execution.subtest() == null && status != Status.SKIP ? durationNs : null);
        verdict.setDeclaredFlake(word.equals("KnownFlake"));
        results.emit(verdict);
        if (word.equals("Flake")) {
            Execution again = execution.subtest() == null
                    ? results.next(execution.test())
                    : new Execution(execution.test(), execution.subtest(), 2);
            Verdict retry = again.verdict(Status.PASS);
            retry.setRetry(true);
            results.emit(retry);
        }
    }

    private static Status status(String word) {
        return switch (word) {
            case "Pass" -> Status.PASS;
            case "Warn" -> Status.WARN;
            case "Skip" -> Status.SKIP;
            case "Fail", "Flake", "KnownFlake", "UnexpectedImprovement(Fail)" -> Status.FAIL;
            case "Crash" -> Status.CRASH;
            case "Timeout" -> Status.TIMEOUT;
            case "ExpectedFail" -> Status.EXPECTED_FAIL;
            case "Missing" -> Status.NOT_RUN;
            default -> word.startsWith("Unexpected") ? Status.UNEXPECTED_PASS : Status.INCOMPLETE;
        };
    }
}
