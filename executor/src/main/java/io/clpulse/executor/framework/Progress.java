package io.clpulse.executor.framework;

import io.clpulse.executor.opencl.Command;
import io.clpulse.executor.opencl.Timing;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a worker tells of a test as it goes: Prepared, then for each subtest SubtestStarted and SubtestEnded, and last
 * Stopped. Commands and measurements belong to the subtest in progress. Each Enqueuing is followed by its Finished or
 * Failed.
 */
public sealed interface Progress extends Serializable {
    /** The names of all the test's subtests, without duplicates. */
    record Prepared(List<String> subtests) implements Progress {}

    /** The index is into the prepared names. */
    record SubtestStarted(int index, @Nullable String location) implements Progress {}

    record Enqueuing(Command command, boolean warmup) implements Progress {}

    record Finished(Timing timing) implements Progress {}

    record Failed(int errorCode) implements Progress {}

    record Measured(String name, double value, String unit, boolean warmup) implements Progress {}

    record SubtestEnded(Result result, long durationNs) implements Progress {}

    /**
     * The worker has done what it can.
     *
     * @param result of the test apart from its subtests
     * @param spent the driver may be broken or changed now, so another worker must run whatever is left
     */
    record Stopped(Result result, boolean spent) implements Progress {}
}
