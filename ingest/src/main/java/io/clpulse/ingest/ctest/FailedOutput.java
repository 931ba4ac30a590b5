package io.clpulse.ingest.ctest;

import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.SourceLocation;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.specific.SpecificRecord;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds why an entry failed in what --output-on-failure prints. The tests in there give no verdicts of their own,
 * since the log would show them only while the entry fails.
 */
final class FailedOutput implements RunSink {
    private static final int MOST_NAMED = 20;
    private static final Pattern ASSERTION = Pattern.compile("(?i)assert|\\w(?:error|exception): |what\\(\\):");
    private static final Pattern ERROR =
            Pattern.compile("(?i)\\berror\\b|\\bfail|\\bfatal\\b|mismatch|\\bdiffer|\\bexpected\\b");
    private static final Pattern PLACE = Pattern.compile("\\.[A-Za-z]{1,4}(?::\\d{1,9}|\\(\\d{1,9}\\))");

    private final Verdict verdict;
    private final Results log;
    private final Results inner = new Results(this, List.of());
    private final LineReader reader;
    private final Excerpt output = Excerpt.ofOutput();
    private final Set<String> failedTests = new LinkedHashSet<>();
    private @Nullable Verdict firstFailure;
    private @Nullable Notice firstNotice;

    /** The verdict has CTest's words as its message. */
    FailedOutput(Verdict verdict, Results log, Function<Results, LineReader> readers) {
        this.verdict = verdict;
        this.log = log;
        this.reader = readers.apply(inner);
    }

    /** For output in no known format: takes its last assertion, else its last error, else its last line. */
    static void explain(Verdict verdict, Excerpt output) {
        verdict.setOutput(output.text());
        List<String> lines = Objects.toString(output.text(), "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        lines.stream()
                .filter(ASSERTION.asPredicate())
                .reduce((earlier, later) -> later)
                .or(() -> lines.stream().filter(ERROR.asPredicate()).reduce((earlier, later) -> later))
                .or(() -> lines.stream().reduce((earlier, later) -> later))
                .ifPresent(line -> {
                    Matcher place = PLACE.matcher(line);
                    explain(
                            verdict,
                            line,
                            place.find() ? SourceLocation.atEndOf(line.substring(0, place.end())) : null);
                });
    }

    void read(String line) {
        output.add(line);
        inner.at(log.line());
        reader.read(line);
    }

    Verdict verdict() {
        Status status = verdict.getStatus();
        reader.finish(status == Status.CRASH || status == Status.TIMEOUT ? status : Status.INCOMPLETE);
        verdict.setOutput(output.text());
        if (firstFailure != null) {
            explain(verdict, describe(firstFailure), firstFailure.getLocation());
        } else if (firstNotice != null) {
            explain(verdict, firstNotice.getMessage(), firstNotice.getLocation());
        } else {
            explain(verdict, output);
        }
        return verdict;
    }

    @Override
    public void describe(RunInfo facts) {
        // What only failing entries show would file a failing run apart from a passing one.
    }

    @Override
    public void emit(SpecificRecord payload) {
        if (payload instanceof Verdict found && Statuses.isUnexpectedFailure(found.getStatus())) {
            if (firstFailure == null || (firstFailure.getMessage() == null && found.getMessage() != null)) {
                firstFailure = found;
            }
            if (failedTests.size() < MOST_NAMED) {
                failedTests.add(found.getTest());
            }
        } else if (payload instanceof Notice notice
                && notice.getSeverity() == Severity.FAILURE
                && firstNotice == null) {
            firstNotice = notice;
        }
    }

    /** The others are named, so that one more failing test makes it another failure. */
    private String describe(Verdict failure) {
        String message = Objects.requireNonNullElse(failure.getMessage(), "failed");
        String name = failure.getTest() + (failure.getSubtest() == null ? "" : " " + failure.getSubtest());
        List<String> others = failedTests.stream()
                .filter(test -> !test.equals(failure.getTest()))
                .toList();
        return (name.equals(verdict.getTest()) ? message : name + ": " + message)
                + (others.isEmpty() ? "" : "\nAlso failed: " + String.join(", ", others));
    }

    /** CTest's words stay in front where they say more than that it failed. */
    private static void explain(Verdict verdict, String reason, @Nullable String location) {
        String words = StringUtils.defaultIfEmpty(verdict.getMessage(), EntryResult.FAILED);
        verdict.setMessage(words.equals(EntryResult.FAILED) ? reason : words + ": " + reason);
        verdict.setLocation(location);
    }
}
