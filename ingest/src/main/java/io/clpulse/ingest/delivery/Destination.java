package io.clpulse.ingest.delivery;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Where spools are sent. Each method throws, or fails its future, while the destination cannot be reached.
 * An InputException refuses one run alone.
 */
public interface Destination {
    /** Completes once Kafka has all of these values of one run. */
    CompletableFuture<Void> send(String runId, List<byte[]> events);

    /** Changes when the destination has forgotten what it was sent, as a recreated topic has. */
    String incarnation();

    /** Whether a run that was sent and acknowledged whole no longer needs its spool. */
    boolean isSafe(String runId, long lastSeq);

    /** Whether {@link #isSafe} means judged and archived, so that it also tells of a run that was ended as lost. */
    default boolean seesJudgements() {
        return true;
    }

    /** Whether it has proof that a run, acknowledged whole so long ago, will never be safe. Being slow is none. */
    default boolean hasLost(String runId, long lastSeq, Duration waited) {
        return false;
    }

    /** Whether what it is sent stays on this machine. Any other destination gets only the evidence that is sendable. */
    default boolean isLocal() {
        return false;
    }
}
