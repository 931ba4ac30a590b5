package io.clpulse.ingest.gtest;

import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Tally;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Totals;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One pass of a program over its tests, from the opening banner to the summary that it is checked against. */
final class Iteration {
    private static final Pattern COUNT = Pattern.compile("(\\d{1,15}) tests?(?:\\.|, listed below:)");
    private static final String UNNAMED = "(tests that brief output does not name)";

    private final Results results;
    private final int number;
    private final Tally tally = new Tally();
    private final Totals stated = new Totals();
    private boolean brief = true;
    private boolean tornDown;
    private boolean failedOutsideTests;

    Iteration(Results results, int number) {
        this.results = results;
        this.number = number;
    }

    int number() {
        return number;
    }

    /** With --gtest_brief there is no opening banner and no start, and only failures are named. */
    boolean isBrief() {
        return brief;
    }

    void showsStarts() {
        brief = false;
    }

    void tearDown() {
        tornDown = true;
    }

    boolean isTornDown() {
        return tornDown;
    }

    void count(Status status) {
        tally.add(status);
    }

    void failOutsideTests(Notice notice) {
        failedOutsideTests = true;
        results.notice(notice);
    }

    void ran(long tests) {
        stated.setTests(tests);
    }

    boolean isInSummary() {
        return stated.getTests() != null;
    }

    /** Takes a PASSED, SKIPPED or FAILED line of the summary. */
    void readSummary(Marker marker) {
        Matcher count = COUNT.matcher(marker.rest());
        if (!count.matches()) {
            if (marker.kind() == Marker.Kind.FAILED && marker.rest().contains(": SetUpTest")) {
                failedSilently(Excerpt.clip(marker.rest()) + " failed");
            }
            return;
        }
        long tests = Long.parseLong(count.group(1));
        switch (marker.kind()) {
            case PASSED -> stated.setPassed(tests);
            case SKIPPED -> stated.setSkipped(tests);
            default -> stated.setFailed(tests);
        }
        if (marker.kind() == Marker.Kind.FAILED && tests == 0) {
            failedSilently("the program failed outside any test");
        }
    }

    /** Returns whether it reached its summary. */
    boolean close() {
        Long tests = stated.getTests();
        Long passed = stated.getPassed();
        if (tests == null || passed == null) {
            return false;
        }
        long skipped = Objects.requireNonNullElse(stated.getSkipped(), 0L);
        if (brief) {
            standInForUnnamed(passed, skipped);
        }
        if (stated.getFailed() == null && passed + skipped + tally.failed() == tests) {
            stated.setFailed(tally.failed());
            stated.setSkipped(skipped);
        }
        results.reconcile(stated, tally);
        return true;
    }

    private void standInForUnnamed(long passed, long skipped) {
        tally.add(Status.PASS, passed);
        tally.add(Status.SKIP, skipped);
        results.facts().selection("--gtest_brief");
        results.notice(
                Severity.WARNING,
                "the output names no passing test, so flaky tests look broken; leave out --gtest_brief");
        if (passed > 0) {
            results.emit(results.next(UNNAMED, number).verdict(Status.PASS, passed + " passed"));
        }
    }

    private void failedSilently(String message) {
        if (!failedOutsideTests) {
            failOutsideTests(Payloads.notice(Severity.FAILURE, message));
        }
    }
}
