package io.clpulse.query.questions;

import io.clpulse.processors.flakiness.FailureRate;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.schemas.avro.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a lane's history says about one test or subtest.
 *
 * @param since the run in which its class began
 * @param lastFailure null if it never failed
 */
public record ClassifiedTest(
        String suite,
        String device,
        String test,
        @Nullable String subtest,
        TestClass testClass,
        Run since,
        FailureRate rate,
        int runs,
        int failedRuns,
        @Nullable LastFailure lastFailure) {

    /** The latest run in which a test failed. */
    public record LastFailure(
            Run run,
            Status status,
            List<Integer> iterations,
            @Nullable String message,
            @Nullable String location) {}
}
