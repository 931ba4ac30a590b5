package io.clpulse.processors.history;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One lane on its way from the store, on another thread. */
final class LaneLoad {
    private static final int LONGEST_CANCEL_SECONDS = 3;

    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable LaneHistory history;
    private volatile @Nullable Throwable failure;
    private @Nullable Thread thread;
    private boolean cancelled;

    private LaneLoad() {}

    static LaneLoad start(Executor loaders, Supplier<LaneHistory> source) {
        LaneLoad load = new LaneLoad();
        loaders.execute(() -> load.run(source));
        return load;
    }

    boolean hasEnded() {
        return ended.getCount() == 0;
    }

    /** Null until it is there. A failed load throws here, as it would have on the caller's thread. */
    @Nullable
    LaneHistory history() {
        if (failure instanceof RuntimeException exception) {
            throw exception;
        }
        if (failure instanceof Error error) {
            throw error;
        }
        return history;
    }

    /** 0 until it is there. */
    long bytes() {
        LaneHistory loaded = history;
        return loaded == null ? 0 : loaded.approximateBytes();
    }

    synchronized void cancel() {
        cancelled = true;
        if (thread != null) {
            thread.interrupt();
        }
    }

    /** A process should not exit under a query. */
    void awaitEnd() {
        try {
            ended.await(LONGEST_CANCEL_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(Supplier<LaneHistory> source) {
        try {
            if (runsOn(Thread.currentThread())) {
                history = source.get();
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        } finally {
            runsOn(null);
            ended.countDown();
        }
    }

    private synchronized boolean runsOn(@Nullable Thread current) {
        thread = current;
        return !cancelled;
    }
}
