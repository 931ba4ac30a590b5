package io.clpulse.ingest.gtest;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.SourceLocation;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import org.jspecify.annotations.Nullable;

/** What one test printed, or what was printed between two: its first failure, its reason to skip, and an excerpt. */
final class TestOutput {
    private static final String FAILURE = ": Failure";
    private static final String SKIPPED = ": Skipped";
    private static final String MSVC_FAILURE = ": error:";
    private static final String UNKNOWN_FILE = "unknown file";

    /** An assertion's result: a line with its location, then its text. */
    private record Report(@Nullable String location, Excerpt text) {}

    private final Excerpt excerpt = Excerpt.ofOutput();
    private @Nullable Report failure;
    private @Nullable Report skip;
    private @Nullable Excerpt growing;
    private boolean couldBeCompilerError;
    private boolean skippedByOpenCv;

    void add(String line) {
        excerpt.add(line);
        if (!opensReport(line) && growing != null) {
            growing.add(line);
        }
    }

    /** Ends the text of the current failure: what follows comes from elsewhere. */
    void endReport() {
        growing = null;
    }

    void addTrace(String line) {
        excerpt.add(line);
    }

    void skipByOpenCv(String reason) {
        skippedByOpenCv = true;
        skip = new Report(null, Excerpt.ofMessage().with(reason));
    }

    boolean isSkippedByOpenCv() {
        return skippedByOpenCv;
    }

    boolean hasFailure() {
        return failure != null;
    }

    /** On Windows a failure is worded like an error of the compiler, whose output may be in the same log. */
    boolean couldBeCompilerError() {
        return couldBeCompilerError;
    }

    Excerpt excerpt() {
        return excerpt;
    }

    Verdict verdict(Execution execution, Status status) {
        Verdict verdict = execution.verdict(status);
        Report report = status == Status.FAIL ? failure : skip;
        if (report != null && status != Status.PASS) {
            verdict.setMessage(report.text().text());
            verdict.setLocation(report.location());
        }
        if (status == Status.FAIL) {
            verdict.setOutput(excerpt.text());
        }
        return verdict;
    }

    /** The first failure, for one that no failed test accounts for. */
    Notice failureNotice(Severity severity, String lead, @Nullable String test) {
        String text = failure == null ? null : failure.text().text();
        return new Notice(
                severity, text == null ? lead : lead + ": " + text, test, failure == null ? null : failure.location());
    }

    private boolean opensReport(String line) {
        if (line.endsWith(SKIPPED)) {
            Report report = open(line.substring(0, line.length() - SKIPPED.length()), "");
            skip = skip == null ? report : skip;
            return report != null;
        }
        boolean plain = line.endsWith(FAILURE);
        int end = plain ? line.length() - FAILURE.length() : line.indexOf(MSVC_FAILURE);
        if (end <= 0 || !(plain || line.charAt(end - 1) == ')' || line.startsWith(UNKNOWN_FILE))) {
            return false;
        }
        Report report = open(line.substring(0, end), plain ? "" : line.substring(end + MSVC_FAILURE.length()));
        if (failure == null && report != null) {
            failure = report;
            couldBeCompilerError = !plain;
        }
        return report != null;
    }

    private @Nullable Report open(String place, String firstLine) {
        String location = SourceLocation.atEndOf(place);
        if (location == null && !place.endsWith(UNKNOWN_FILE)) {
            return null;
        }
        growing = Excerpt.ofMessage().with(firstLine);
        return new Report(location, growing);
    }
}
