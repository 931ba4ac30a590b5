package io.clpulse.executor.diagnosis;

import io.clpulse.executor.capture.Capture;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/**
 * A failure to look into.
 *
 * @param capture its steps may be any of those that were read, in their order
 * @param end how the test ended in the captured process
 * @param testTime how long that process ran, which sizes the time for repeats and the limit for a hang
 * @param flaky whether the test has both passed and failed
 * @param cancelled asked often, from any thread
 */
public record Inquiry(
        Capture capture, TestEnd end, Duration testTime, boolean flaky, Instant deadline, BooleanSupplier cancelled) {

    /** With PASSED, the failure vanished under capture, and only an unstable launch can explain it. */
    public enum TestEnd {
        PASSED,
        FAILED,
        CRASHED,
        TIMED_OUT
    }
}
