package io.clpulse.executor.capture;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** One thing that a captured process asked of the driver. It needs no other step, only the capture's files. */
public sealed interface CapturedStep extends Serializable permits CapturedBuild, CapturedLaunch, CapturedCall {
    /** Its place in {@link Capture#steps}. */
    int index();

    /** As in "clBuildProgram". */
    String call();

    /** Null where the call names none that is known. */
    @Nullable
    CapturedDevice device();

    Ending ending();

    /**
     * How far a step came.
     *
     * @param error what the call returned, or the negative status in which its kernel ended; else 0
     */
    record Ending(Stage stage, int error) implements Serializable {
        /** Whether the process died, or was ended, in the call or while the kernel ran. */
        public boolean inProgress() {
            return stage == Stage.IN_CALL || stage == Stage.RUNNING;
        }
    }

    /** The last that was heard of a step. */
    enum Stage {
        /** The driver did not return. */
        IN_CALL,
        /** The launch was accepted, and its kernel did not end. */
        RUNNING,
        /** The call returned. If it enqueued a kernel, that was not waited for. */
        RETURNED,
        /** The launch's kernel ended. */
        COMPLETED
    }
}
