package io.clpulse.server.notify;

import io.clpulse.processors.notify.Notifier;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Runs the notifier in whichever process owns the first partition of the alerts topic, so a cluster has one at a time.
 * It delivers what the archive holds. The topic only tells it when to look.
 */
public final class NotifierRole {
    private final NotifyConfig config;
    private final Archive archive;
    private final MeterRegistry metrics;
    private volatile @Nullable Running running;

    private record Running(Notifier notifier, Database database) {}

    private NotifierRole(NotifyConfig config, Archive archive, MeterRegistry metrics) {
        this.config = config;
        this.archive = archive;
        this.metrics = metrics;
    }

    /** For a stage on the alerts topic. Drain it after the archiver, whose work it waits for. */
    public static PartitionHandler.Factory handlers(NotifyConfig config, Archive archive, MeterRegistry metrics) {
        return new NotifierRole(config, archive, metrics)::open;
    }

    private PartitionHandler open(OwnedPartition partition) {
        if (partition.partition() != 0 || config.receivers().isEmpty()) {
            return new Watcher(partition, null);
        }
        Database database = archive.openDatabase();
        Notifier notifier = Notifier.start(
                config,
                new ArchivedAlerts(archive, database),
                new ArchivedDeliveries(archive.site()),
                metrics,
                Clock.systemUTC());
        Running started = new Running(notifier, database);
        running = started;
        return new Watcher(partition, started);
    }

    /** Wakes the notifier once the alerts that passed on one partition are in the archive. */
    private final class Watcher implements PartitionHandler {
        private static final long NONE = -1;

        private final OwnedPartition partition;
        private final @Nullable Running owned;
        private final Codec<Judgement> judgements = Codec.judgements();
        private long nextOffset;
        private long awaitedOffset = NONE;
        private long replaysSeen;

        Watcher(OwnedPartition partition, @Nullable Running owned) {
            this.partition = partition;
            this.owned = owned;
            this.nextOffset = partition.committedOffset();
        }

        @Override
        public long nextOffset() {
            return nextOffset;
        }

        @Override
        public void handle(long offset, byte @Nullable [] value) {
            nextOffset = offset + 1;
            if (!config.receivers().isEmpty() && isAlert(value)) {
                awaitedOffset = offset;
            }
        }

        @Override
        public void tick(boolean caughtUp) {
            wakeAfterReplay();
            if (awaitedOffset != NONE
                    && archive.archivedOffset(Topic.ALERTS, partition.topicId(), partition.partition())
                            > awaitedOffset) {
                Running current = running;
                if (current != null) {
                    current.notifier().wake();
                }
                awaitedOffset = NONE;
            }
        }

        @Override
        public long replayOffset() {
            return nextOffset;
        }

        @Override
        public void hurry() {
            wakeAfterReplay();
            if (owned != null) {
                owned.notifier().hurry();
            }
        }

        @Override
        public boolean isBusy() {
            return awaitedOffset != NONE || (owned != null && owned.notifier().isBusy());
        }

        @Override
        public void close() {
            if (owned != null) {
                running = null;
                owned.notifier().close();
                owned.database().close();
            }
        }

        /** The replay of a lane writes its alerts straight to the archive. */
        private void wakeAfterReplay() {
            if (owned != null) {
                long replays = archive.amendments().replayCount();
                if (replays != replaysSeen) {
                    replaysSeen = replays;
                    owned.notifier().wake();
                }
            }
        }

        private boolean isAlert(byte @Nullable [] value) {
            try {
                return judgements.decode(value).getPayload() instanceof Alert;
            } catch (UndecodableException e) {
                // The archiver keeps and counts it.
                return false;
            }
        }
    }
}
