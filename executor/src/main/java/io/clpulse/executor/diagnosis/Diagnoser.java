package io.clpulse.executor.diagnosis;

import io.clpulse.executor.replay.ReplayTarget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the step behind a failure by replaying its capture. One thread uses it, for any number of failures. */
public final class Diagnoser implements AutoCloseable {
    /**
     * Starts the workers and does not wait for them, so make it before the capture. The reference's variables are added
     * to those of the driver under test, and neither holds those of the capture.
     */
    public Diagnoser(ReplayTarget tested, @Nullable ReplayTarget reference) {}

    /** Throws an InputException or EnvironmentException if the reference names no device. */
    public void checkReference() {}

    public Diagnosis diagnose(Inquiry inquiry) {
        return new Diagnosis(Diagnosis.Kind.NONE, null, "no launch was replayed", "", List.of(), null, 0);
    }

    @Override
    public void close() {}
}
