package io.clpulse.processors.kafka;

import io.clpulse.schemas.problem.Problems;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one stage on a worker thread of its own. An exception restarts the stage from its committed offsets and shows in
 * {@link #problem}; an error goes to the process's handler of uncaught errors. It never idles in silence.
 */
public final class StageVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(StageVerticle.class);
    private static final Duration RESTART_PAUSE = Duration.ofSeconds(1);

    /** A restarted stage may fail again only when it reaches the same write, so it must run this long to be well. */
    private static final Duration PROBATION = Duration.ofSeconds(3);

    private final Stage stage;
    private final Cluster cluster;
    private final Counter records;
    private final Counter restarts;
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private @Nullable StageConsumer consumer;
    private long openedAtNs;
    private boolean stopped;
    private volatile boolean running;
    private volatile boolean draining;
    private volatile long lag;
    private volatile @Nullable String problem;

    public StageVerticle(Stage stage, Cluster cluster, MeterRegistry metrics) {
        this.stage = stage;
        this.cluster = cluster;
        this.records = metrics.counter("clpulse.stage.records", "stage", stage.name());
        this.restarts = metrics.counter("clpulse.stage.restarts", "stage", stage.name());
        Gauge.builder("clpulse.stage.lag", () -> lag).tag("stage", stage.name()).register(metrics);
    }

    public DeploymentOptions deploymentOptions() {
        return new DeploymentOptions()
                .setThreadingModel(ThreadingModel.WORKER)
                .setWorkerPoolName("clpulse-" + stage.name())
                .setWorkerPoolSize(1)
                .setMaxWorkerExecuteTime(10)
                .setMaxWorkerExecuteTimeUnit(TimeUnit.MINUTES);
    }

    /** Why the stage keeps failing. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Whether it has polled since it last started. */
    public boolean isRunning() {
        return running;
    }

    /** Completes once the stage has handled all that its topic holds now. */
    public CompletableFuture<Void> drain() {
        draining = true;
        return drained;
    }

    @Override
    public Future<?> start() {
        context.exceptionHandler(error ->
                Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), error));
        context.runOnContext(ignored -> step());
        return Future.succeededFuture();
    }

    @Override
    public Future<?> stop() {
        stopped = true;
        if (consumer != null) {
            consumer.commit();
        }
        closeConsumer();
        return Future.succeededFuture();
    }

    private void step() {
        if (stopped) {
            return;
        }
        try {
            poll();
            context.runOnContext(ignored -> step());
        } catch (RuntimeException e) {
            String reason = Problems.reason(e);
            if (!reason.equals(problem)) {
                LOG.warn("The {} stage failed and restarts: {}", stage.name(), reason, e);
            }
            problem = reason;
            restarts.increment();
            closeConsumer();
            vertx.setTimer(RESTART_PAUSE.toMillis(), timer -> step());
        }
    }

    private void poll() {
        if (consumer == null) {
            consumer = new StageConsumer(stage, cluster);
            openedAtNs = System.nanoTime();
        }
        records.increment(consumer.step());
        running = true;
        lag = consumer.lag();
        if (problem != null && System.nanoTime() - openedAtNs > PROBATION.toNanos()) {
            LOG.info("The {} stage works again", stage.name());
            problem = null;
        }
        if (draining && !drained.isDone() && consumer.isDrained()) {
            drained.complete(null);
        }
    }

    private void closeConsumer() {
        StageConsumer closing = consumer;
        consumer = null;
        running = false;
        try {
            if (closing != null) {
                closing.close();
            }
        } catch (RuntimeException e) {
            LOG.debug("The {} stage did not close cleanly", stage.name(), e);
        }
    }
}
