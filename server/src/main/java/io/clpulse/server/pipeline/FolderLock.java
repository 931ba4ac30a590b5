package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.publish.ProcessLock;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Picks the one process that runs a data folder's pipeline. A command gives way to a server that asks. */
public final class FolderLock implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FolderLock.class);
    private static final Duration REQUEST_LIFETIME = Duration.ofSeconds(2);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(50);

    private final DataFolder folder;
    private final Holder self;
    private @Nullable ProcessLock lock;

    /**
     * A process that runs a pipeline.
     *
     * @param broker the local address for the embedded one
     * @param serving whether it stays until it is stopped
     */
    public record Holder(SpoolAddress broker, boolean serving) {
        private static final String SERVER = "server ";
        private static final String COMMAND = "command ";

        /** A server is its folder's own pipeline, whichever broker it works on. */
        boolean takes(SpoolAddress address) {
            return broker.takes(address) || (serving && address.equals(SpoolAddress.LOCAL));
        }

        private String line() {
            return (serving ? SERVER : COMMAND) + broker.line();
        }

        private static Optional<Holder> parse(String note) {
            return note.startsWith(SERVER) || note.startsWith(COMMAND)
                    ? Optional.of(new Holder(
                            SpoolAddress.parse(note.substring(note.indexOf(' ') + 1)), note.startsWith(SERVER)))
                    : Optional.empty();
        }
    }

    public FolderLock(DataFolder folder, Holder self) {
        this.folder = folder;
        this.self = self;
    }

    /** For a server. It waits for a command to let go. Servers of one cluster may share a folder, and no others. */
    static FolderLock takeOver(DataFolder folder, SpoolAddress broker) {
        FolderLock lock = new FolderLock(folder, new Holder(broker, true));
        for (boolean first = true; !lock.tryHold(); first = false) {
            Optional<Holder> holder = lock.holder();
            if (!broker.equals(SpoolAddress.LOCAL)
                    && holder.stream()
                            .allMatch(other -> other.serving() && other.broker().isSameAs(broker))) {
                break;
            }
            if (holder.filter(Holder::serving).isPresent()) {
                throw new EnvironmentException(
                        "another server has the data folder %s. Stop it, or name another with --data."
                                .formatted(folder.root()));
            }
            if (first) {
                LOG.warn("Waiting for another process to hand over the data folder {}", folder.root());
            }
            LockSupport.parkNanos(RETRY_PAUSE.toNanos());
        }
        return lock;
    }

    Holder self() {
        return self;
    }

    /** Whether this process has the lock, which it takes if it is free. A server asks a command for it. */
    public synchronized boolean tryHold() {
        try {
            if (lock == null) {
                lock = acquire();
            }
        } catch (IOException e) {
            throw Problems.cannotWrite(folder.root(), e);
        }
        if (lock == null
                && self.serving()
                && holder().filter(other -> !other.serving()).isPresent()) {
            try {
                Files.writeString(requestFile(), self.line());
            } catch (IOException e) {
                LOG.debug("Cannot ask for the data folder; trying again", e);
            }
        }
        return lock != null;
    }

    /** Ask after failing to hold. Empty in the instant that the lock changes hands, and for a process of 0.1.0. */
    Optional<Holder> holder() {
        try {
            return Holder.parse(ProcessLock.noteIn(lockFile()));
        } catch (IOException e) {
            throw Problems.cannotWrite(lockFile(), e);
        }
    }

    /** Whether a server waits for the lock, and will take this command's runs. A request lapses unless it is repeated. */
    boolean isRequested() {
        Path file = requestFile();
        try {
            return Math.abs(System.currentTimeMillis() - file.toFile().lastModified()) <= REQUEST_LIFETIME.toMillis()
                    && (self.broker().equals(SpoolAddress.LOCAL)
                            || Holder.parse(Files.readString(file)).stream()
                                    .anyMatch(server -> server.takes(self.broker())));
        } catch (IOException e) {
            throw Problems.cannotWrite(file, e);
        }
    }

    /** It can be held again afterwards. */
    @Override
    public synchronized void close() {
        try (ProcessLock held = lock) {
            lock = null;
            if (held != null) {
                held.write("");
            }
        } catch (IOException e) {
            LOG.warn("Cannot clear {}", lockFile(), e);
        }
    }

    private @Nullable ProcessLock acquire() throws IOException {
        ProcessLock acquired = ProcessLock.tryAcquire(lockFile()).orElse(null);
        if (acquired != null) {
            try {
                acquired.write(self.line());
            } catch (IOException e) {
                acquired.close();
                throw e;
            }
        }
        return acquired;
    }

    private Path lockFile() {
        return folder.root().resolve("pipeline.lock");
    }

    private Path requestFile() {
        return folder.root().resolve("pipeline.request");
    }
}
