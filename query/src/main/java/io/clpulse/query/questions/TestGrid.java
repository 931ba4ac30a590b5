package io.clpulse.query.questions;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One test in some builds of a suite, on each device.
 *
 * @param builds oldest first
 * @param results in the order of their builds
 * @param causes those of its failures, the latest first
 */
public record TestGrid(List<RunLabel> builds, boolean hasEarlier, List<Square> results, List<Sample> causes) {
    /**
     * The test in one run.
     *
     * @param build a place in the builds, from 0
     * @param cause an id among the causes, if it went wrong
     */
    public record Square(
            int build,
            String device,
            String runId,
            String status,
            boolean flaky,
            long executions,
            long failures,
            @Nullable String mark,
            @Nullable String explanation,
            @Nullable String cause) {}

    /** A cause, with the message of its latest failure. */
    public record Sample(
            String id,
            String status,
            @Nullable String message,
            @Nullable String location) {}
}
