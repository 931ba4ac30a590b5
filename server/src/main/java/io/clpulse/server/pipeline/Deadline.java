package io.clpulse.server.pipeline;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** One time limit for several waits. */
public record Deadline(BooleanSupplier passed) {
    private static final Duration POLL = Duration.ofMillis(10);

    public static Deadline after(Duration limit) {
        long dueNs = System.nanoTime() + limit.toNanos();
        return new Deadline(() -> System.nanoTime() - dueNs > 0);
    }

    public Deadline orWhen(BooleanSupplier hopeless) {
        return new Deadline(() -> passed.getAsBoolean() || hopeless.getAsBoolean());
    }

    /** Returns whether the condition came true in time. */
    boolean await(BooleanSupplier condition) {
        return await(condition, POLL);
    }

    /** As above, with this pause between two tries. */
    public boolean await(BooleanSupplier condition, Duration pause) {
        while (!condition.getAsBoolean()) {
            if (passed.getAsBoolean()) {
                return false;
            }
            LockSupport.parkNanos(pause.toNanos());
        }
        return true;
    }
}
