package io.clpulse.processors.history;

import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestSummary;

/**
 * What history keeps of one test in one run. It is held as a cell of {@value #BITS} bits, which the archive's reader
 * builds in SQL: from the top, 32 for the duration, 9 for each count and one for each flag.
 *
 * @param durationUs 0 when unknown
 * @param died it crashed or timed out
 * @param failsRun no baseline, flake list or retry excuses it
 */
public record Result(long durationUs, int passes, int failures, boolean retried, boolean died, boolean failsRun) {
    public static final int BITS = 53;

    private static final long LONGEST_US = 0xFFFF_FFFFL;
    private static final int MOST_EXECUTIONS = 0x1FF;

    static Result of(TestSummary test) {
        Long durationNs = test.getMedianDurationNs();
        return new Result(
                durationNs == null ? 0 : Math.max(1, Math.min(durationNs / 1000, LONGEST_US)),
                Math.max(0, Math.min(test.getPasses(), MOST_EXECUTIONS)),
                Math.max(0, Math.min(test.getFailures(), MOST_EXECUTIONS)),
                test.getRetries() > 0,
                test.getStatus() == Status.CRASH || test.getStatus() == Status.TIMEOUT,
                test.getFailsRun());
    }

    static Result once(boolean failed) {
        return new Result(0, failed ? 0 : 1, failed ? 1 : 0, false, false, failed);
    }

    static Result of(long cell) {
        return new Result(
                cell >>> 21,
                (int) (cell >>> 12) & MOST_EXECUTIONS,
                (int) (cell >>> 3) & MOST_EXECUTIONS,
                (cell & 4) != 0,
                (cell & 2) != 0,
                (cell & 1) != 0);
    }

    long cell() {
        return (durationUs << 21)
                | ((long) passes << 12)
                | ((long) failures << 3)
                | (retried ? 4 : 0)
                | (died ? 2 : 0)
                | (failsRun ? 1 : 0);
    }

    /** It passed or failed, where a skip or an unfinished test says nothing. */
    boolean isConclusive() {
        return passes + failures > 0;
    }
}
