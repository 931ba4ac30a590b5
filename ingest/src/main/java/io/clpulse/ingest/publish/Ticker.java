package io.clpulse.ingest.publish;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * A background thread that repeats one step every 20 ms, or at once when the step says that it has more to do. Unlike an
 * executor it lets a failed step reach the process's handler of uncaught errors, so it never stops in silence.
 */
public final class Ticker implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(20);
    private static final Duration LONGEST_STOP = Duration.ofSeconds(60);

    private final Thread thread;
    private volatile boolean stopped;

    private Ticker(String name, BooleanSupplier step) {
        thread = new Thread(
                () -> {
                    while (!stopped) {
                        if (!step.getAsBoolean()) {
                            LockSupport.parkNanos(PAUSE.toNanos());
                        }
                    }
                },
                "clpulse-" + name);
        thread.setDaemon(true);
    }

    public static Ticker start(String name, BooleanSupplier step) {
        Ticker ticker = new Ticker(name, step);
        ticker.thread.start();
        return ticker;
    }

    /** Cuts the present pause short, or else the next. */
    public void wake() {
        LockSupport.unpark(thread);
    }

    /** Gives its thread the lowest priority. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
    public void giveWay() {
        thread.setPriority(Thread.MIN_PRIORITY);
    }

    /** Waits for the step under way. */
    @Override
    public void close() {
        stopped = true;
        wake();
        try {
            thread.join(LONGEST_STOP.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
