package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.FolderLock;
import io.clpulse.ingest.delivery.FolderLock.Holder;
import io.clpulse.schemas.problem.EnvironmentException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's hold on its data folder. Servers of one cluster may share a folder; the embedded broker needs it alone. */
final class ServingLock implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServingLock.class);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(50);

    private final DataFolder folder;
    private final Holder self;
    private @Nullable FolderLock lock;

    /** Takes over from a command that has the folder, and refuses one that a different server has. */
    ServingLock(PipelineSettings settings) {
        this.folder = settings.folder();
        this.self = new Holder(settings.destination(), true);
        boolean announced = false;
        while (!tryHold()) {
            Optional<Holder> server = FolderLock.holder(folder).filter(Holder::serving);
            if (settings.kafka().isPresent() && server.equals(Optional.of(self))) {
                return;
            }
            if (server.isPresent()) {
                throw new EnvironmentException(
                        "another server has the data folder %s. Stop it, or name another with --data."
                                .formatted(folder.root()));
            }
            FolderLock.request(folder, self);
            if (!announced) {
                LOG.warn("Waiting for a running command to hand over the data folder {}", folder.root());
                announced = true;
            }
            LockSupport.parkNanos(RETRY_PAUSE.toNanos());
        }
    }

    /** Whether this process has the lock, which it takes if it has fallen free. */
    synchronized boolean tryHold() {
        if (lock == null) {
            lock = FolderLock.tryAcquire(folder, self).orElse(null);
        }
        return lock != null;
    }

    @Override
    public synchronized void close() {
        if (lock != null) {
            lock.close();
        }
    }
}
