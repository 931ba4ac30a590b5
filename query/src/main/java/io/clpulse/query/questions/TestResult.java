package io.clpulse.query.questions;

import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All executions of one test or subtest in a run.
 *
 * @param durationNs the median of its passes, else that of the execution that the message is from
 * @param output an excerpt, for one that went wrong
 * @param reason null, like the explanation, unless it has a mark
 */
public record TestResult(
        String test,
        @Nullable String subtest,
        Standing standing,
        long executions,
        long failures,
        List<Integer> failedIterations,
        @Nullable Long durationNs,
        @Nullable String message,
        @Nullable String location,
        @Nullable String rerun,
        @Nullable String output,
        @Nullable Reason reason,
        @Nullable String explanation) {

    /**
     * What a result means for its run.
     *
     * @param status the one that weighs most
     * @param flaky it both passed and failed
     * @param mark the stored judgement's, for a failure
     */
    public record Standing(
            Status status,
            boolean failsRun,
            boolean flaky,
            @Nullable Mark mark) {}
}
