package io.clpulse.server.pipeline;

import io.clpulse.ingest.publish.Ticker;
import io.clpulse.schemas.problem.Problems;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task that is done at once and then at intervals, on its own thread, and that remembers its latest failure. */
final class Chore implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Chore.class);

    private final String name;
    private final Duration interval;
    private final Runnable task;
    private final Ticker ticker;
    private long dueNs = System.nanoTime();
    private final AtomicLong failures = new AtomicLong();
    private volatile @Nullable String problem;

    Chore(String name, Duration interval, Runnable task) {
        this.name = name;
        this.interval = interval;
        this.task = task;
        this.ticker = Ticker.start(name, this::step);
    }

    /** Its thread gives way to all others from now on. */
    Chore inTheBackground() {
        ticker.giveWay();
        return this;
    }

    /** Spares the wait for its next look at the clock. */
    void wake() {
        ticker.wake();
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Registers the meters PREFIX.failures and PREFIX.failing. */
    void report(MeterRegistry metrics, String prefix) {
        FunctionCounter.builder(prefix + ".failures", failures, AtomicLong::get).register(metrics);
        Gauge.builder(prefix + ".failing", () -> problem == null ? 0 : 1).register(metrics);
    }

    @Override
    public void close() {
        ticker.close();
    }

    private boolean step() {
        if (System.nanoTime() - dueNs >= 0) {
            try {
                task.run();
                problem = null;
            } catch (RuntimeException e) {
                String reason = Problems.reason(e);
                if (!reason.equals(problem)) {
                    LOG.warn("The {} failed: {}", name, reason, e);
                }
                problem = reason;
                failures.incrementAndGet();
            }
            dueNs = System.nanoTime() + interval.toNanos();
        }
        return false;
    }
}
