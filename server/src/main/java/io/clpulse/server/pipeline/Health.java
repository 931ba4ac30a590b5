package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.server.broker.EmbeddedBroker;
import io.clpulse.storage.Archive;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Watches what a server stands on, and brings its embedded broker back after a full disk. No question blocks. */
final class Health {
    private static final Duration QUICK_INTERVAL = Duration.ofMillis(250);
    private static final Duration PROBE_INTERVAL = Duration.ofSeconds(2);

    private final @Nullable EmbeddedBroker broker;
    private final Pauses pauses = new Pauses(System::nanoTime);
    private final Chore room;
    private final Chore probe;
    private final @Nullable BucketWatch bucket;

    Health(
            DataFolder folder,
            Archive archive,
            @Nullable EmbeddedBroker broker,
            KafkaAccess kafka,
            ShutdownStack started) {
        this.broker = broker;
        Runnable checkRoom = () -> ReadinessChecks.checkRoom(folder);
        room = started.add(new Chore("check for room", QUICK_INTERVAL, () -> {
            pauses.tick();
            checkRoom.run();
        }));
        probe = started.add(new Chore("readiness probe", PROBE_INTERVAL, () -> {
            if (diskProblem().isEmpty()) {
                ReadinessChecks.checkKafka(kafka);
            }
        }));
        bucket = archive.site().isRemote() ? started.add(new BucketWatch(archive)) : null;
        if (broker != null) {
            started.add(new Chore("restart of the broker", PROBE_INTERVAL, () -> broker.revive(checkRoom)));
        }
    }

    Optional<String> diskProblem() {
        return room.problem().or(() -> broker == null ? Optional.empty() : broker.problem());
    }

    Optional<String> problem() {
        return diskProblem().or(probe::problem).or(() -> bucket == null ? Optional.empty() : bucket.problem());
    }

    boolean hasJustWoken() {
        return pauses.hasJustWoken();
    }
}
