package io.clpulse.ingest.harness;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import org.jspecify.annotations.Nullable;

/** One execution of a test or subtest, and the payloads that belong to it. */
public record Execution(String test, @Nullable String subtest, int iteration) {
    public Execution subtest(String name) {
        return new Execution(test, name, iteration);
    }

    public TestStarted started() {
        return new TestStarted(test, subtest, iteration);
    }

    public Verdict verdict(Status status) {
        return Payloads.verdict(test, subtest, iteration, status);
    }

    public Verdict verdict(Status status, @Nullable String message) {
        Verdict verdict = verdict(status);
        verdict.setMessage(message);
        return verdict;
    }

    /** A launch by that execution, or outside any test when it is null. */
    public static Launch launch(@Nullable Execution by, String command) {
        return by == null
                ? Payloads.launch(null, null, 1, command)
                : Payloads.launch(by.test, by.subtest, by.iteration, command);
    }

    public Measurement measurement(String name, double value, String unit) {
        return Payloads.measurement(test, subtest, iteration, name, value, unit);
    }
}
