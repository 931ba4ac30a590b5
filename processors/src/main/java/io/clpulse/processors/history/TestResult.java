package io.clpulse.processors.history;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestSummary;
import org.jspecify.annotations.Nullable;

/**
 * A test or subtest in the run that is being judged.
 *
 * @param tickNs the tick of the clock behind its duration; 0 when that is fine
 */
record TestResult(
        Subject subject,
        long cell,
        Status status,
        boolean declaredFlake,
        long tickNs,
        @Nullable String message,
        @Nullable String location) {

    static TestResult of(TestSummary test) {
        return new TestResult(
                new Subject(test.getTest(), test.getSubtest(), null),
                Result.of(test).cell(),
                test.getStatus(),
                test.getDeclaredFlake() && !test.getFailsRun(),
                requireNonNullElse(test.getDurationResolutionNs(), 0L),
                test.getMessage(),
                test.getLocation());
    }

    Result result() {
        return Result.of(cell);
    }
}
