package io.clpulse.executor.wrap;

import io.clpulse.executor.trace.Trace;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a process runs in.
 *
 * @param timeout null is none
 * @param timedWhole the time-out is for the process, not for each test
 */
record ExecContext(
        Program program,
        @Nullable Duration timeout,
        boolean timedWhole,
        ProcessSlot slot,
        ProcessMerger merger,
        Transcript transcript) {
    ProcessSupervisor supervisor() {
        return slot.supervisor();
    }

    Trace trace() {
        return slot.trace();
    }
}
