package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.Destination;
import io.clpulse.ingest.delivery.Shipper;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.ingest.publish.Ticker;
import io.clpulse.query.amend.Amended;
import io.clpulse.query.amend.Amender;
import io.clpulse.query.archive.ArchiveSites;
import io.clpulse.server.broker.EmbeddedBroker;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a server and a command both run: the stages, the shipper of the folder's spools, compaction and the Iceberg tables. */
record PipelineCore(
        KafkaAccess kafka,
        Archive archive,
        Vertx vertx,
        Stages stages,
        Shipper shipper,
        Ticker shipping,
        Destination destination) {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineCore.class);
    private static final Duration LONGEST_REPLAY = Duration.ofMinutes(2);
    private static final Duration COMPACTION_INTERVAL = Duration.ofSeconds(15);
    private static final Duration LONGEST_STOP = Duration.ofSeconds(5);
    /** The embedded broker is never unreachable, only slow. A short fetch wait lets a command start and stop quickly. */
    private static final Map<String, String> EMBEDDED_CLIENTS =
            Map.of("request.timeout.ms", "60000", "max.block.ms", "60000", "fetch.max.wait.ms", "100");

    /** Connects to the cluster, or starts the embedded broker. The caller holds the folder's lock for that. */
    static KafkaAccess connect(PipelineSettings settings, ShutdownStack started) {
        return connect(settings, startBroker(settings, started), started);
    }

    /** Null where the settings name a cluster. */
    static @Nullable EmbeddedBroker startBroker(PipelineSettings settings, ShutdownStack started) {
        return settings.kafka().isEmpty()
                ? started.add(EmbeddedBroker.start(settings.folder().broker()))
                : null;
    }

    static KafkaAccess connect(PipelineSettings settings, @Nullable EmbeddedBroker broker, ShutdownStack started) {
        KafkaSettings kafka = broker == null
                ? settings.kafka().orElseThrow()
                : new KafkaSettings(
                        broker.address(), EMBEDDED_CLIENTS, 1, Optional.empty(), KafkaSettings.DEFAULT_RETENTION);
        return started.add(new KafkaAccess(kafka));
    }

    /** Sends this pipeline's spools while this process holds the folder's lock. A spool stays until its run is in the archive. */
    static PipelineCore start(
            PipelineSettings settings,
            StageCluster cluster,
            MeterRegistry metrics,
            FolderLock lock,
            ShutdownStack started) {
        Archive archive = Archive.open(ArchiveSites.of(settings.folder()));
        BooleanSupplier lanesAreReady = applyAliases(settings, archive);
        Vertx vertx = Vertx.vertx(new VertxOptions().setUseDaemonThread(true));
        started.add(() -> vertx.close().await(LONGEST_STOP.toSeconds(), TimeUnit.SECONDS));
        Destination destination =
                new PipelineDestination(cluster, archive, settings.kafka().isEmpty());
        Shipper shipper = started.add(new Shipper(
                settings.folder().spools(),
                (spool, address) -> lock.self().takes(address),
                destination,
                Clock.systemUTC()));
        Ticker shipping = started.add(Ticker.start("shipper", () -> {
            if (lock.tryHold() && lanesAreReady.getAsBoolean()) {
                return shipper.step();
            }
            shipper.watch();
            return false;
        }));
        if (settings.roles().contains(Role.ARCHIVER)) {
            // Before the stages, so that its last round comes after their last commit.
            started.add(new IcebergChore(archive, settings.iceberg(), metrics, lock::isRequested));
        }
        Stages stages = started.add(new Stages(settings, cluster, archive, vertx, metrics));
        if (settings.roles().contains(Role.ARCHIVER)) {
            AtomicBoolean stopping = new AtomicBoolean();
            started.add(new Chore("compaction", COMPACTION_INTERVAL, () -> archive.compact(stopping::get)))
                    .report(metrics, "clpulse.compaction");
            started.add(() -> stopping.set(true));
        }
        return new PipelineCore(cluster.kafka(), archive, vertx, stages, shipper, shipping, destination);
    }

    /** Moves stored runs to the lanes that their aliases name. New runs wait a while for the history that this brings. */
    private static BooleanSupplier applyAliases(PipelineSettings settings, Archive archive) {
        if (!settings.roles().contains(Role.PROCESSOR)) {
            return () -> true;
        }
        try (Database database = archive.openDatabase()) {
            Amender amender = new Amender(archive, database, settings.labelRules());
            Amended moved = amender.applyAliases();
            if (!moved.runIds().isEmpty()) {
                LOG.info("Device aliases moved {} stored runs", moved.runIds().size());
            }
            Deadline patience = Deadline.after(LONGEST_REPLAY);
            return () -> patience.passed().getAsBoolean() || amender.isReplayed(moved);
        }
    }

    Optional<String> problem() {
        return shipper.problem().or(stages::problem);
    }
}
