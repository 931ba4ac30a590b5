package io.clpulse.executor.source;

import io.clpulse.schemas.avro.Status;
import org.jspecify.annotations.Nullable;

/** How a source judges a process that returned. A signal is a crash and a time-out a time-out under every rule. */
public interface ExitRule {
    /** For one process. */
    Referee start();

    /** Whether it can find good a process that exits badly, so that its tests' failures must wait for the ruling. */
    default boolean mayExcuse() {
        return true;
    }

    /** Follows one process, in bounded memory. */
    interface Referee {
        /** The next bytes of its standard output and error together. */
        void read(byte[] bytes, int offset, int length);

        Ruling returned(int exitStatus);
    }

    /** The entry's own status, and the reason unless it passed. */
    record Ruling(Status status, @Nullable String message) {}
}
