package io.clpulse.executor.suites;

import io.clpulse.executor.framework.TestOutcome;
import io.clpulse.executor.opencl.CommandStamps;

/** Judges a command's four stamps. */
final class StampCheck {
    private static final long LONGEST_GAP_NS = 30_000_000_000L;
    private static final String[] NAMES = {"QUEUED", "SUBMIT", "START", "END"};

    private StampCheck() {}

    /** They must be in order, ties allowed, no more than 30 s apart, and not all zero. */
    static TestOutcome judge(CommandStamps timing) {
        long[] stamps = {timing.queuedNs(), timing.submitNs(), timing.startNs(), timing.endNs()};
        for (int later = 1; later < stamps.length; later++) {
            if (Long.compareUnsigned(stamps[later], stamps[later - 1]) < 0) {
                return failure(NAMES[later] + " is before " + NAMES[later - 1], stamps);
            }
            if (Long.compareUnsigned(stamps[later] - stamps[later - 1], LONGEST_GAP_NS) > 0) {
                return failure(NAMES[later] + " is over 30 s after " + NAMES[later - 1], stamps);
            }
        }
        return timing.endNs() == 0 ? failure("the driver gave no stamps", stamps) : TestOutcome.PASS;
    }

    private static TestOutcome failure(String problem, long[] stamps) {
        StringBuilder message = new StringBuilder(problem).append(':');
        for (int index = 0; index < stamps.length; index++) {
            message.append(' ').append(NAMES[index]).append('=').append(Long.toUnsignedString(stamps[index]));
        }
        return TestOutcome.of(TestOutcome.Kind.FAIL, message.toString());
    }
}
