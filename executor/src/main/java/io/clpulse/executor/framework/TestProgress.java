package io.clpulse.executor.framework;

import io.clpulse.executor.opencl.BuildStep;
import io.clpulse.executor.opencl.Command;
import io.clpulse.executor.opencl.CommandStamps;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a worker tells of a test as it goes: Prepared, then for each subtest SubtestStarted and SubtestEnded, and last
 * Stopped. Commands and measurements belong to the subtest in progress. Each Enqueuing is followed by its Finished or
 * Failed.
 */
public sealed interface TestProgress extends Serializable {
    /** The names of all the test's subtests, without duplicates. */
    record Prepared(List<String> subtests) implements TestProgress {}

    /** The index is into the prepared names. */
    record SubtestStarted(int index, @Nullable String location) implements TestProgress {}

    record Building(BuildStep step) implements TestProgress {}

    record Refused(String call, int errorCode) implements TestProgress {}

    record Enqueuing(Command command, boolean warmup) implements TestProgress {}

    record Finished(CommandStamps timing) implements TestProgress {}

    record Failed(int errorCode) implements TestProgress {}

    record Measured(String name, double value, String unit, boolean warmup) implements TestProgress {}

    record SubtestEnded(TestOutcome result, long durationNs) implements TestProgress {}

    /**
     * The worker has done what it can.
     *
     * @param result of the test apart from its subtests
     * @param spent the driver may be broken or changed now, so another worker must run whatever is left
     */
    record Stopped(TestOutcome result, boolean spent) implements TestProgress {}
}
