package io.clpulse.ingest.delivery;

import io.clpulse.ingest.publish.ProcessLock;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Picks the one process that delivers a data folder's spools, and tells the others where they will go. */
public final class FolderLock implements AutoCloseable {
    private static final Duration REQUEST_LIFETIME = Duration.ofSeconds(2);

    private final Path holderFile;
    private final ProcessLock lock;

    /**
     * The process that has the lock.
     *
     * @param destination the broker or server that it sends to
     * @param serving whether it stays until it is stopped
     */
    public record Holder(String destination, boolean serving) {
        public static final String EMBEDDED = "the embedded broker";
    }

    private FolderLock(Path holderFile, ProcessLock lock) {
        this.holderFile = holderFile;
        this.lock = lock;
    }

    public static Optional<FolderLock> tryAcquire(DataFolder folder, Holder self) {
        try {
            Optional<ProcessLock> lock = ProcessLock.tryAcquire(folder.root().resolve("pipeline.lock"));
            if (lock.isEmpty()) {
                return Optional.empty();
            }
            try {
                Files.write(holderFile(folder), List.of(self.destination(), Boolean.toString(self.serving())));
            } catch (IOException e) {
                lock.get().close();
                throw e;
            }
            return Optional.of(new FolderLock(holderFile(folder), lock.get()));
        } catch (IOException e) {
            throw Problems.cannotWrite(folder.root(), e);
        }
    }

    /** Ask after failing to acquire. Empty in the instant that the lock changes hands. */
    public static Optional<Holder> holder(DataFolder folder) {
        try {
            List<String> lines = Files.readAllLines(holderFile(folder));
            return lines.size() == 2
                    ? Optional.of(new Holder(lines.get(0), Boolean.parseBoolean(lines.get(1))))
                    : Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw Problems.cannotWrite(folder.root(), e);
        }
    }

    /** Asks a command that has the lock to hand it to this server. A request lapses unless it is repeated. */
    public static void request(DataFolder folder, Holder server) {
        try {
            Files.writeString(requestFile(folder), server.destination());
        } catch (IOException e) {
            throw Problems.cannotWrite(folder.root(), e);
        }
    }

    /** The server that waits for the lock. */
    static Optional<Holder> requester(DataFolder folder) {
        Path file = requestFile(folder);
        if (Math.abs(System.currentTimeMillis() - file.toFile().lastModified()) > REQUEST_LIFETIME.toMillis()) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Holder(Files.readString(file), true));
        } catch (IOException e) {
            throw Problems.cannotWrite(file, e);
        }
    }

    @Override
    public void close() {
        try (lock) {
            Files.deleteIfExists(holderFile);
        } catch (IOException e) {
            throw Problems.cannotWrite(holderFile, e);
        }
    }

    private static Path requestFile(DataFolder folder) {
        return folder.root().resolve("pipeline.request");
    }

    private static Path holderFile(DataFolder folder) {
        return folder.root().resolve("pipeline.holder");
    }
}
