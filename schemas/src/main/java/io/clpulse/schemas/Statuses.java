package io.clpulse.schemas;

import io.clpulse.schemas.avro.Status;

/** What each status means for flakiness and for a run's outcome. */
public final class Statuses {
    private Statuses() {}

    /** Counts as a pass for flakiness. */
    public static boolean isPass(Status status) {
        return status == Status.PASS || status == Status.WARN || status == Status.UNEXPECTED_PASS;
    }

    /** Counts as a failure for flakiness. */
    public static boolean isFailure(Status status) {
        return status == Status.EXPECTED_FAIL || isUnexpectedFailure(status);
    }

    /** Fails the run, unless the test is a declared flake or passes on a retry. */
    public static boolean isUnexpectedFailure(Status status) {
        return status == Status.FAIL || status == Status.CRASH || status == Status.TIMEOUT;
    }

    /** Ran and went as expected. */
    public static boolean isGood(Status status) {
        return status == Status.PASS || status == Status.WARN || status == Status.EXPECTED_FAIL;
    }

    /** Should have given a result and did not. */
    public static boolean isUnfinished(Status status) {
        return status == Status.INCOMPLETE || status == Status.NOT_RUN;
    }

    /** The status that says more about a test that had both; the first on a tie. */
    public static Status worse(Status first, Status second) {
        return weight(second) > weight(first) ? second : first;
    }

    private static int weight(Status status) {
        return switch (status) {
            case DISABLED -> 0;
            case SKIP -> 1;
            case PASS -> 2;
            case WARN -> 3;
            case EXPECTED_FAIL -> 4;
            case NOT_RUN -> 5;
            case INCOMPLETE -> 6;
            case UNEXPECTED_PASS -> 7;
            case FAIL -> 8;
            case TIMEOUT -> 9;
            case CRASH -> 10;
        };
    }
}
