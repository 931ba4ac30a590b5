package io.clpulse.storage.commit;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Requests that one thread starts and then waits for. To a bucket they overlap; in a folder each runs at once. */
public final class Transfers {
    private static final int THREADS = 32;

    private final boolean overlapping;
    private final Deque<Future<?>> started = new ArrayDeque<>();

    /** One request, or a few that depend on each other. */
    public interface Transfer {
        void run() throws IOException;
    }

    /** With no thread free the caller does the work, so nothing queues up and transfers may start others. */
    private static final class Shared {
        static final ExecutorService POOL = new ThreadPoolExecutor(
                0,
                THREADS,
                1,
                TimeUnit.MINUTES,
                new SynchronousQueue<>(),
                Shared::newThread,
                new ThreadPoolExecutor.CallerRunsPolicy());

        private static Thread newThread(Runnable work) {
            Thread thread = new Thread(work, "clpulse-transfer");
            thread.setDaemon(true);
            return thread;
        }
    }

    Transfers(boolean overlapping) {
        this.overlapping = overlapping;
    }

    /** Throws if an earlier transfer is known to have failed. */
    public void start(Transfer transfer) throws IOException {
        if (!overlapping) {
            transfer.run();
            return;
        }
        while (!started.isEmpty() && started.element().isDone()) {
            finishFirst();
        }
        started.add(Shared.POOL.submit(() -> {
            transfer.run();
            return null;
        }));
    }

    public void await() throws IOException {
        while (!started.isEmpty()) {
            finishFirst();
        }
    }

    /** A failed one stays first, so that no later wait can pass for a success. The others are stopped. */
    private void finishFirst() throws IOException {
        try {
            started.element().get();
            started.remove();
        } catch (InterruptedException e) {
            cancel();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } catch (CancellationException e) {
            throw new InterruptedIOException("a transfer was stopped");
        } catch (ExecutionException e) {
            cancel();
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        }
    }

    void cancel() {
        started.forEach(transfer -> transfer.cancel(true));
    }
}
