package io.clpulse.ingest.piglit;

import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;

/** piglit's words for how a test ended. */
public final class PiglitStatus {
    private PiglitStatus() {}

    public static Status of(String word) {
        return switch (word) {
            case "pass" -> Status.PASS;
            case "warn", "dmesg-warn" -> Status.WARN;
            case "fail", "dmesg-fail" -> Status.FAIL;
            case "crash" -> Status.CRASH;
            case "timeout" -> Status.TIMEOUT;
            case "skip" -> Status.SKIP;
            case "notrun" -> Status.NOT_RUN;
            default -> Status.INCOMPLETE;
        };
    }

    /** A test lists its subtests up front. One that it then leaves out by choice is a skip. */
    static Status ofUnreported(Status parent) {
        return Statuses.isPass(parent) || parent == Status.SKIP ? Status.SKIP : Status.NOT_RUN;
    }
}
