package io.clpulse.executor.wrap;

import io.clpulse.executor.trace.Trace;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a process runs in.
 *
 * @param limit gives the time-out that holds at the moment; null is none
 * @param timedWhole the time-out is for the process, not for each test
 */
record ExecContext(
        Program program,
        Supplier<@Nullable Duration> limit,
        boolean timedWhole,
        ProcessSlot slot,
        ProcessMerger merger,
        Transcript transcript) {
    @Nullable
    Duration timeout() {
        return limit.get();
    }

    ProcessSupervisor supervisor() {
        return slot.supervisor();
    }

    Trace trace() {
        return slot.trace();
    }
}
