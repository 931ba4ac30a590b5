package io.clpulse.cli.suite;

import io.clpulse.ingest.publish.ProcessLock;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;

/**
 * What {@code --resume} goes on from: a folder with the command's identity and, for each device, one recording for each
 * command that has worked on it. It lasts until the suite has reached its end.
 */
public final class Journal implements AutoCloseable {
    private static final String FOLDER = "resume";
    private static final String IDENTITY = "identity.properties";
    private static final String LOCK = "lock";
    private static final Duration KEPT = Duration.ofDays(14);

    private final Path folder;
    private final ProcessLock lock;

    private record Stored(Path folder, List<String> differences, Instant changed) {}

    private Journal(Path folder, ProcessLock lock) {
        this.folder = folder;
        this.lock = lock;
    }

    /** Takes the place of the same command's earlier journal, and clears away old ones. */
    public static Journal begin(Path dataFolder, JournalIdentity identity) throws IOException {
        for (Stored stored : list(dataFolder, identity)) {
            if (stored.differences().isEmpty() || stored.changed().plus(KEPT).isBefore(Instant.now())) {
                take(stored.folder()).ifPresent(Journal::discard);
            }
        }
        Path folder = Files.createDirectories(
                dataFolder.resolve(FOLDER).resolve(UUID.randomUUID().toString()));
        Journal journal = take(folder).orElseThrow(() -> new IOException("cannot lock " + folder));
        try (OutputStream out = Files.newOutputStream(folder.resolve(IDENTITY))) {
            identity.stored().store(out, null);
        }
        sync(folder.resolve(IDENTITY));
        sync(dataFolder.resolve(FOLDER));
        return journal;
    }

    /** Throws an InputException that says why there is none. */
    public static Journal resume(Path dataFolder, JournalIdentity identity) {
        try {
            Stored closest = list(dataFolder, identity).stream()
                    .min(Comparator.comparingInt(
                                    (Stored stored) -> stored.differences().size())
                            .thenComparing(Stored::changed, Comparator.reverseOrder()))
                    .orElseThrow(() -> new InputException(("there is nothing to resume: no suite in %s was stopped"
                                    + " before its end. Leave out --resume, or check --data.")
                            .formatted(dataFolder)));
            if (!closest.differences().isEmpty()) {
                throw new InputException(
                        "cannot resume the suite that was stopped: %s. Repeat its command, or leave out --resume."
                                .formatted(String.join("; ", closest.differences())));
            }
            return take(closest.folder())
                    .orElseThrow(() -> new InputException("cannot resume the suite: it is still running."));
        } catch (IOException e) {
            throw Problems.cannotWrite(dataFolder.resolve(FOLDER), e);
        }
    }

    /**
     * Makes the runs of all commands that work on it one build, so that none excuses another's failures. To history the
     * journal is one log, read several times. A recording loses that digest, and then they are parts of one job.
     */
    public void label(RunInfo defaults, int device, boolean recorded) {
        String id = String.valueOf(folder.getFileName());
        int earlier = parts(device).size();
        defaults.setLogDigest(DigestUtils.sha256Hex(id + device));
        defaults.setJob("suite-" + id.substring(0, id.indexOf('-')));
        if (recorded && earlier > 0) {
            defaults.setSource("%s (part %d)".formatted(defaults.getSource(), earlier + 1));
        }
    }

    /** The recordings of earlier commands, oldest first. Devices are counted from 0, in the order they were chosen. */
    List<Path> parts(int device) {
        List<Path> parts = new ArrayList<>();
        while (Files.exists(part(device, parts.size()))) {
            parts.add(part(device, parts.size()));
        }
        return parts;
    }

    Path part(int device, int number) {
        return folder.resolve("device-%d-part-%d.avro".formatted(device, number));
    }

    /** The identity goes first, so that what a failure leaves behind is never resumed. */
    public void discard() {
        FileUtils.deleteQuietly(folder.resolve(IDENTITY).toFile());
        FileUtils.deleteQuietly(folder.toFile());
        close();
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw Problems.cannotWrite(folder, e);
        }
    }

    /** Makes a file, or a folder's list of files, outlive the machine. */
    static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(false);
        }
    }

    private static Optional<Journal> take(Path folder) throws IOException {
        return ProcessLock.tryAcquire(folder.resolve(LOCK)).map(lock -> new Journal(folder, lock));
    }

    private static List<Stored> list(Path dataFolder, JournalIdentity identity) throws IOException {
        if (!Files.isDirectory(dataFolder.resolve(FOLDER))) {
            return List.of();
        }
        try (Stream<Path> folders = Files.list(dataFolder.resolve(FOLDER))) {
            return folders.flatMap(folder -> read(folder, identity).stream()).toList();
        }
    }

    /** Empty for one that another command is making or discarding, or that is damaged. */
    private static Optional<Stored> read(Path folder, JournalIdentity identity) {
        try (InputStream in = Files.newInputStream(folder.resolve(IDENTITY))) {
            Properties stored = new Properties();
            stored.load(in);
            return Optional.of(new Stored(
                    folder,
                    identity.differencesFrom(stored),
                    Files.getLastModifiedTime(folder).toInstant()));
        } catch (IOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
