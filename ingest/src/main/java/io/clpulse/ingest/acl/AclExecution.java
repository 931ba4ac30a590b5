package io.clpulse.ingest.acl;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.Unfinished;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import org.jspecify.annotations.Nullable;

/** The signs of how one test ended. The library prints no verdicts. */
final class AclExecution {
    private static final String FAILED_EXPECTATION = "ERROR: ";

    private final Execution execution;
    private final Excerpt output = Excerpt.ofOutput();
    private final Excerpt message = Excerpt.ofMessage();
    private @Nullable Status byErrors;
    private @Nullable String info;
    private boolean measured;

    AclExecution(Execution execution) {
        this.execution = execution;
    }

    Execution execution() {
        return execution;
    }

    /** A failed expectation says ERROR itself. Any other exception counts as a crash, even where failure is expected. */
    void error(String text, boolean expected) {
        boolean expectation = text.startsWith(FAILED_EXPECTATION);
        boolean crashed = !expectation || text.contains("Received unknown exception");
        Status status = crashed ? Status.CRASH : expected ? Status.EXPECTED_FAIL : Status.FAIL;
        byErrors = byErrors == null ? status : Statuses.worse(byErrors, status);
        message.with(expectation ? text.substring(FAILED_EXPECTATION.length()) : text);
    }

    void info(String text) {
        info = Excerpt.clip(text);
    }

    void print(String line) {
        output.with(line);
    }

    void measured() {
        measured = true;
    }

    boolean isMeasured() {
        return measured;
    }

    boolean hasInfo() {
        return info != null;
    }

    /** Null for a test that printed neither an error nor a measurement. */
    @Nullable
    Status apparentStatus() {
        return byErrors != null ? byErrors : measured ? Status.PASS : null;
    }

    Verdict verdict(Status status) {
        if (status == Status.PASS) {
            return execution.verdict(status);
        }
        Verdict verdict = execution.verdict(status, byErrors != null ? message.text() : info);
        verdict.setOutput(output.text());
        return verdict;
    }

    Verdict unfinished(Status fate) {
        return Unfinished.verdict(execution, fate, output);
    }
}
