package io.clpulse.processors.kafka;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.ThreadingModel;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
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

    private static final Duration LONGEST_STEP = Duration.ofMinutes(2);

    private final Stage stage;
    private final Cluster cluster;
    private final StageLag lag;
    private final LongSupplier nanoTime;
    private final Counter records;
    private final Counter restarts;
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private @Nullable StageConsumer consumer;
    private long openedAtNs;
    private @Nullable Promise<Void> stopping;
    private volatile long steppedAtNs;
    private volatile boolean running;
    private volatile boolean draining;
    private volatile @Nullable String problem;

    public StageVerticle(Stage stage, Cluster cluster, MeterRegistry metrics, LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.steppedAtNs = nanoTime.getAsLong();
        this.stage = stage;
        this.cluster = cluster;
        this.lag = new StageLag(stage.name(), () -> cluster.newConsumer(stage.name()));
        this.records = metrics.counter("clpulse.stage.records", "stage", stage.name());
        this.restarts = metrics.counter("clpulse.stage.restarts", "stage", stage.name());
    }

    public DeploymentOptions deploymentOptions(int copy) {
        return new DeploymentOptions()
                .setThreadingModel(ThreadingModel.WORKER)
                .setWorkerPoolName("clpulse-" + stage.name() + "-" + copy)
                .setWorkerPoolSize(1)
                .setMaxWorkerExecuteTime(10)
                .setMaxWorkerExecuteTimeUnit(TimeUnit.MINUTES);
    }

    /** Why the stage keeps failing, or that it hangs. */
    public Optional<String> problem() {
        if (nanoTime.getAsLong() - steppedAtNs > LONGEST_STEP.toNanos()) {
            return Optional.of(
                    "the %s stage has not moved for %d minutes".formatted(stage.name(), LONGEST_STEP.toMinutes()));
        }
        return Optional.ofNullable(problem);
    }

    /** Whether it has its share of the partitions. */
    public boolean isRunning() {
        return running;
    }

    /** The records of its partitions that it has yet to deal with. */
    public long lag() {
        return lag.records();
    }

    /** Completes once the stage has handled all that its topic holds now. */
    public CompletableFuture<Void> drain() {
        draining = true;
        return drained;
    }

    @Override
    public Future<?> start() {
        lag.start();
        context.exceptionHandler(StageVerticle::escalate);
        context.runOnContext(ignored -> step());
        return Future.succeededFuture();
    }

    /** A step is always pending, and must have run before the worker thread goes. */
    @Override
    public Future<?> stop() {
        lag.close();
        stopping = Promise.promise();
        return stopping.future();
    }

    /** A stage that outlasts its process's patience at a stop finds its thread gone, which is no new failure. */
    private static void escalate(Throwable error) {
        if (!(error instanceof RejectedExecutionException)) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), error);
        }
    }

    private void step() {
        steppedAtNs = nanoTime.getAsLong();
        if (stopping != null) {
            if (consumer != null) {
                consumer.commit();
            }
            closeConsumer();
            stopping.complete();
            return;
        }
        try {
            poll();
            context.runOnContext(ignored -> step());
        } catch (RuntimeException e) {
            String reason = cluster.explain(e);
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
            consumer = new StageConsumer(stage, cluster, lag, nanoTime);
            openedAtNs = nanoTime.getAsLong();
        }
        records.increment(consumer.step());
        running = consumer.isMember();
        if (problem != null && running && nanoTime.getAsLong() - openedAtNs > PROBATION.toNanos()) {
            LOG.info("The {} stage works again", stage.name());
            problem = null;
        }
        if (draining && !drained.isDone() && consumer.drain()) {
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
