package io.clpulse.executor.source;

import io.clpulse.schemas.avro.Status;
import org.jspecify.annotations.Nullable;

/** How a source judges a process that returned. A signal is a crash and a time-out a time-out under every rule. */
public interface ExitRule {
    /** For one process. */
    Referee start();

    /** Follows one process, in bounded memory. */
    interface Referee {
        /** The next bytes of its standard output and error together. */
        void read(byte[] bytes, int offset, int length);

        Ruling returned(int exitStatus);
    }

    /** The entry's own status, and the reason unless it passed. */
    record Ruling(Status status, @Nullable String message) {}
}
