package io.clpulse.server.pipeline;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Notices that this process stood still, as under SIGSTOP. Its sessions with Kafka may have expired meanwhile. */
final class Pauses {
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration RECOVERY = Duration.ofSeconds(30);

    private final LongSupplier nanoTime;
    private long tickedAtNs;
    private long wokeAtNs;

    Pauses(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.tickedAtNs = nanoTime.getAsLong();
        this.wokeAtNs = tickedAtNs - RECOVERY.toNanos();
    }

    /** Call it several times a second. */
    synchronized void tick() {
        long nowNs = nanoTime.getAsLong();
        if (nowNs - tickedAtNs > SHORTEST.toNanos()) {
            wokeAtNs = nowNs;
        }
        tickedAtNs = nowNs;
    }

    synchronized boolean hasJustWoken() {
        tick();
        return tickedAtNs - wokeAtNs < RECOVERY.toNanos();
    }
}
