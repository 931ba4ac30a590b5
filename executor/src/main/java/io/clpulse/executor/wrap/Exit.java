package io.clpulse.executor.wrap;

import io.clpulse.executor.trace.Trace;
import io.clpulse.schemas.avro.Status;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;

/** How a process ended. */
sealed interface Exit {
    /** The status of a test that was in flight. */
    Status interruptedTest();

    /** Completes "the program ...". */
    String describe();

    /** Whether a stack that this signal left can be where the program ended. */
    boolean followsFrom(int signal);

    /** Java, like a shell, reports death by a signal as 128 plus its number. */
    static Exit of(int status) {
        return status > 128 && status <= 128 + 64 ? new Signalled(status - 128) : new Returned(status);
    }

    record Returned(int status) implements Exit {
        @Override
        public Status interruptedTest() {
            return Status.CRASH;
        }

        @Override
        public String describe() {
            return "exited with status " + status;
        }

        /** A handler or a script may have turned any crash into a status. */
        @Override
        public boolean followsFrom(int signal) {
            return true;
        }
    }

    record Signalled(int signal) implements Exit {
        private static final Map<Integer, String> NAMES = Map.ofEntries(
                Map.entry(1, "SIGHUP"),
                Map.entry(2, "SIGINT"),
                Map.entry(4, "SIGILL"),
                Map.entry(5, "SIGTRAP"),
                Map.entry(6, "SIGABRT"),
                Map.entry(7, "SIGBUS"),
                Map.entry(8, "SIGFPE"),
                Map.entry(9, "SIGKILL"),
                Map.entry(11, "SIGSEGV"),
                Map.entry(13, "SIGPIPE"),
                Map.entry(14, "SIGALRM"),
                Map.entry(15, "SIGTERM"));

        /** A terminal or a service manager sends these to us and to the program alike. */
        boolean mayBeMeantForUs() {
            return signal == 1 || signal == 2 || signal == 15;
        }

        @Override
        public Status interruptedTest() {
            return Status.CRASH;
        }

        @Override
        public String describe() {
            return "was ended by " + NAMES.getOrDefault(signal, "signal " + signal);
        }

        @Override
        public boolean followsFrom(int other) {
            return signal == other;
        }
    }

    record TimedOut(Duration limit) implements Exit {
        @Override
        public Status interruptedTest() {
            return Status.TIMEOUT;
        }

        @Override
        public String describe() {
            BigDecimal seconds = BigDecimal.valueOf(limit.toMillis(), 3).stripTrailingZeros();
            return "was stopped at the timeout of " + seconds.toPlainString() + " s";
        }

        @Override
        public boolean followsFrom(int signal) {
            return signal == Trace.NO_SIGNAL;
        }
    }

    record Cancelled() implements Exit {
        @Override
        public Status interruptedTest() {
            return Status.INCOMPLETE;
        }

        @Override
        public String describe() {
            return "was interrupted";
        }

        @Override
        public boolean followsFrom(int signal) {
            return false;
        }
    }
}
