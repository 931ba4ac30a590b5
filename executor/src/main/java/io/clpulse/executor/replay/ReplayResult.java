package io.clpulse.executor.replay;

import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedLaunch.Declaration;
import io.clpulse.schemas.ErrorCodes;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** What came of replaying a step. */
public sealed interface ReplayResult extends Serializable {
    /** Words that follow the name of a driver, and hold nothing confidential. */
    String describe();

    /**
     * It went well.
     *
     * @param samples none for a step that is no launch
     * @param launches how often the kernel ran
     * @param overrun the memory objects past whose end it wrote
     */
    record Finished(List<Sample> samples, int launches, Set<Integer> overrun) implements ReplayResult {
        static final Finished STEP = new Finished(List.of(), 0, Set.of());

        @Override
        public String describe() {
            return "it succeeds";
        }
    }

    /** The parameters of a kernel. */
    record Declared(List<Declaration> declarations) implements ReplayResult {
        @Override
        public String describe() {
            return "it succeeds";
        }
    }

    /** A call returned an error. The log is that of a build, or else empty. */
    record Refused(String call, int error, String log) implements ReplayResult {
        @Override
        public String describe() {
            return call + " fails with " + ErrorCodes.describe(error);
        }
    }

    /** The worker died. The output holds its native stack, if there is one. */
    record Crashed(String cause, String output) implements ReplayResult {
        @Override
        public String describe() {
            return "it crashes (" + cause + ")";
        }
    }

    /** The worker gave no answer, and was ended. */
    record Stalled(Duration limit) implements ReplayResult {
        @Override
        public String describe() {
            return "it does not end within " + limit.toSeconds() + " s";
        }
    }

    /** It was not tried, or went wrong before the step itself was reached. */
    record Impossible(String why) implements ReplayResult {
        @Override
        public String describe() {
            return why;
        }
    }

    /**
     * The content of each memory object after one launch. Equal records mean equal bytes, also beside the capture's.
     *
     * @param fill the byte in memory that the kernel should not read, or {@link #UNKNOWN_FILL}
     */
    record Sample(List<CapturedBytes> outputs, int fill) implements Serializable {
        public static final int UNKNOWN_FILL = -1;
    }
}
