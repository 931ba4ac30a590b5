package io.clpulse.ingest.ctest;

import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** The counts and lists with which CTest ends. They stand even where the log lacks the results that they sum up. */
final class ClosingSummary {
    private static final Pattern COUNTS =
            Pattern.compile("(\\d{1,3})% tests passed(?:, (\\d{1,7}) tests? failed)? out of (\\d{1,7})");
    private static final Pattern ROW = Pattern.compile("(\\d{1,7}) - (.+) \\(([^()]++)(?:(\\))[^()]*+)?");
    private static final String FAILED_HEADING = "The following tests FAILED:";
    private static final String NOT_RUN_HEADING = "The following tests did not run:";
    private static final String ERRORS = "Errors while running CTest";
    private static final int LONGEST_ROW = 2000;

    private final Results results;
    private final CtestEntries entries;
    private final long verdictsBefore;
    private @Nullable String counts;
    private @Nullable String heading;
    private long tests;
    private long failed;
    private boolean errors;

    /** Verdicts past that many may be those of the tests that it counts. */
    ClosingSummary(Results results, CtestEntries entries, long verdictsBefore) {
        this.results = results;
        this.entries = entries;
        this.verdictsBefore = verdictsBefore;
    }

    static boolean opens(String text) {
        return text.equals(FAILED_HEADING) || text.equals(ERRORS) || countsIn(text) != null;
    }

    /** Whether CTest has run all that it will. */
    boolean hasBegun() {
        return counts != null || heading != null;
    }

    /** Whether this line begins another summary, and is not this one's printed again. */
    boolean isFollowedBy(String text) {
        return counts != null && countsIn(text) != null && !text.equals(counts);
    }

    /** Returns whether the line is a part of it. */
    boolean read(String text) {
        Matcher stated = countsIn(text);
        if (stated != null) {
            counts = text;
            failed = NumberUtils.toLong(stated.group(2), stated.group(1).equals("100") ? 0 : 1);
            tests = Long.parseLong(stated.group(3));
        } else if (text.equals(FAILED_HEADING) || text.equals(NOT_RUN_HEADING)) {
            heading = text;
            errors |= text.equals(FAILED_HEADING);
        } else if (text.equals(ERRORS)) {
            errors = true;
        } else {
            return heading != null && readRow(text);
        }
        return true;
    }

    /**
     * Gives notice of what it states beyond the entries' results.
     *
     * @param alone whether the log shows no start or result, but at most the output of the tests
     */
    void check(boolean alone) {
        long failedShown = entries.count(EntryResult::countsAsFailed);
        long shown = entries.count(status -> status != Status.DISABLED);
        shown = alone ? Math.max(shown, results.verdicts() - verdictsBefore) : shown;
        if (failed > failedShown) {
            results.notice(
                    Severity.FAILURE,
                    "CTest counts %d failed tests, and the log shows %d".formatted(failed, failedShown));
        } else if (errors && failedShown == 0) {
            results.notice(Severity.FAILURE, "CTest reports errors, and the log shows no entry that failed");
        }
        checkCount(tests, shown);
    }

    void checkCount(long stated, long shown) {
        if (stated > shown) {
            results.notice(Severity.INCOMPLETE, "CTest counts %d tests, and the log shows %d".formatted(stated, shown));
        }
    }

    /** Windows' exit codes end in a newline, which puts the closing bracket on the next line. */
    private boolean readRow(String text) {
        Matcher row = ROW.matcher(text);
        if (text.length() > LONGEST_ROW
                || !row.matches()
                || (row.group(4) == null && !row.group(3).matches("Exit code 0x\\p{XDigit}{8}"))) {
            return false;
        }
        EntryResult result = EntryResult.of(row.group(2), row.group(3), null);
        if (FAILED_HEADING.equals(heading) == EntryResult.countsAsFailed(result.status())) {
            entries.listed(Integer.parseInt(row.group(1)), result);
        }
        return true;
    }

    private static @Nullable Matcher countsIn(String text) {
        if (text.isEmpty() || !Character.isDigit(text.charAt(0)) || !text.contains("% tests passed")) {
            return null;
        }
        Matcher stated = COUNTS.matcher(text);
        return stated.lookingAt() ? stated : null;
    }
}
