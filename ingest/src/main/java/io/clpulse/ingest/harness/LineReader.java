package io.clpulse.ingest.harness;

import io.clpulse.schemas.avro.Status;

/** Reads a harness's console output, one cleaned line at a time. */
public interface LineReader {
    void read(String line);

    /** Whether the last program has ended, so that another harness's output could follow. */
    boolean isBetweenPrograms();

    /** Whether the last program has ended, even if no other harness may follow it. */
    default boolean hasEnded() {
        return isBetweenPrograms();
    }

    /** Whether this line proves that the program still runs, so that it printed any other harness's lines before it. */
    default boolean claims(String line) {
        return false;
    }

    /** The offset of the first line whose meaning waits for later ones. */
    default long heldFrom() {
        return Long.MAX_VALUE;
    }

    /**
     * Ends the output.
     *
     * @param fate the status for a test in flight: incomplete, unless it is known what stopped the program
     * @return whether every program in it reached its end
     */
    boolean finish(Status fate);
}
