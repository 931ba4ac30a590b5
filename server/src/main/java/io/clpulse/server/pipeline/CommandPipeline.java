package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.Courier;
import io.clpulse.ingest.delivery.Shipper;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.KafkaDestination;
import io.clpulse.ingest.publish.Ticker;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A command's part in its data folder's pipeline. It takes the folder's lock whenever that is free, and then runs the
 * pipeline for everyone until it is closed or a server takes over. On a cluster that servers work on from other folders
 * it only publishes, because their archive is the one that counts. So it does where ACLs keep it from a pipeline.
 */
public final class CommandPipeline implements Courier {
    private static final Logger LOG = LoggerFactory.getLogger(CommandPipeline.class);
    private static final Duration LONGEST_NOTIFYING = Duration.ofSeconds(5);
    private static final Duration RESTART_PAUSE = Duration.ofSeconds(1);

    private final PipelineSettings settings;
    private final FolderLock lock;
    private final ShutdownStack started = new ShutdownStack();
    /** Gives the problems of what has been started. */
    private volatile @Nullable Supplier<Optional<String>> running;

    private Optional<String> obstacle = Optional.empty();
    private long restartDueNs = System.nanoTime();

    public CommandPipeline(PipelineSettings settings) {
        this.settings = settings;
        this.lock = new FolderLock(settings.folder(), new FolderLock.Holder(settings.address(), false));
    }

    /** Refuses a folder whose pipeline is running on another broker, and would not take this command's runs. */
    public static void checkFolder(PipelineSettings settings) {
        try (CommandPipeline probe = new CommandPipeline(settings)) {
            if (!probe.lock.tryHold()) {
                probe.conflict().ifPresent(reason -> {
                    throw new InputException(reason);
                });
            }
        }
    }

    /** Whether this process runs the pipeline at present. */
    public boolean isRunning() {
        return running != null;
    }

    @Override
    public boolean step() {
        if (System.nanoTime() - restartDueNs >= 0) {
            try {
                obstacle = takePart();
            } catch (RuntimeException e) {
                LOG.warn("Cannot start the pipeline", e);
                close();
                obstacle = Optional.of(Problems.reason(e));
                restartDueNs = System.nanoTime() + RESTART_PAUSE.toNanos();
            }
        }
        return false;
    }

    @Override
    public Optional<String> obstacle() {
        return obstacle;
    }

    @Override
    public void close() {
        try (lock) {
            running = null;
            started.close();
        }
    }

    private Optional<String> takePart() {
        if (lock.isRequested()) {
            close();
            return Optional.empty();
        }
        if (!lock.tryHold()) {
            return conflict();
        }
        Supplier<Optional<String>> problems = running;
        if (problems == null) {
            problems = start();
            running = problems;
        }
        return problems.get();
    }

    private Optional<String> conflict() {
        return lock.holder()
                .filter(holder -> !holder.takes(settings.address()))
                .map(holder ->
                        "the data folder %s is in use by a process that sends to %s, not to %s. Name another with --data."
                                .formatted(settings.folder().root(), holder.broker(), settings.address()));
    }

    private Supplier<Optional<String>> start() {
        KafkaAccess kafka = PipelineCore.connect(settings, started);
        Optional<StageCluster> cluster = StageCluster.forCommand(kafka, settings);
        if (cluster.isEmpty()) {
            Shipper shipper = started.add(new Shipper(
                    settings.folder().spools(),
                    (spool, address) -> settings.address().takes(address),
                    new KafkaDestination(() -> kafka),
                    Clock.systemUTC()));
            started.add(Ticker.start("shipper", shipper::step));
            return shipper::obstacle;
        }
        PipelineCore core = PipelineCore.start(settings, cluster.get(), new CompositeMeterRegistry(), lock, started);
        started.add(() -> core.stages().drainNotifier(Deadline.after(LONGEST_NOTIFYING)));
        return () -> core.problem().or(core.shipper()::refusal);
    }
}
