package io.clpulse.storage.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.clpulse.storage.store.ObjectStore.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Local copies of objects that never change, each under a name that no other content has. Processes may share one, and
 * any file may be deleted at any time. Past its limit the least recently used go, but none that a query has just asked for.
 */
public final class FileCache {
    private static final Duration IN_USE = Duration.ofMinutes(1);
    private static final Duration WORK_LIFETIME = Duration.ofDays(1);
    private static final String FILES = "files";
    private static final String WORK = "work";

    private final FolderStore folder;
    private final long limitBytes;
    private final Clock clock;
    // Unknown at first, so that the first addition looks at the folder.
    private long roomBytes;
    private Instant nextTrim = Instant.MIN;

    private record Copy(Path path, long bytes, Instant used) {}

    /** Touches nothing on disk. */
    public FileCache(Path folder, long limitBytes, Clock clock) {
        this.folder = new FolderStore(folder);
        this.limitBytes = limitBytes;
        this.clock = clock;
    }

    public long limitBytes() {
        return limitBytes;
    }

    public Path folder() {
        return folder.root();
    }

    /** Where a file of this name would lie. */
    public Path path(String name) {
        return folder.path(FILES).resolve(name);
    }

    /** The copy, which now counts as used. */
    public Optional<Path> find(String name) throws IOException {
        try {
            markUsed(path(name));
            return Optional.of(path(name));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** A new path for a file on its way into the cache or the store. What a dead process left there goes after a day. */
    public Path workFile() throws IOException {
        return Files.createDirectories(folder.path(WORK))
                .resolve(UUID.randomUUID().toString());
    }

    /** Takes a finished work file over. */
    public Path add(String name, Path workFile) throws IOException {
        long bytes = Files.size(workFile);
        // After a power cut, a name must not stand for half a file.
        FolderStore.sync(workFile);
        Files.createDirectories(folder.path(FILES));
        markUsed(Files.move(workFile, path(name), ATOMIC_MOVE));
        take(bytes);
        return path(name);
    }

    public void remove(String name) throws IOException {
        Files.deleteIfExists(path(name));
    }

    /** Brings the cache under its limit, if files that were in use have kept it over. */
    public void trim() throws IOException {
        take(0);
    }

    private synchronized void take(long bytes) throws IOException {
        roomBytes -= bytes;
        Instant now = clock.instant();
        if (roomBytes <= 0 && now.isAfter(nextTrim)) {
            long usedBytes = evict(now);
            // Other processes fill it too, so it looks again after a tenth.
            roomBytes = Math.min(limitBytes - usedBytes, limitBytes / 10);
            nextTrim = usedBytes > limitBytes ? now.plusSeconds(1) : Instant.MIN;
        }
    }

    /** Returns the bytes that remain. */
    private long evict(Instant now) throws IOException {
        for (Entry entry : folder.list(WORK)) {
            if (entry.modified().isBefore(now.minus(WORK_LIFETIME))) {
                folder.delete(entry.key());
            }
        }
        List<Copy> copies = copies();
        copies.sort(Comparator.comparing(Copy::used));
        long usedBytes = copies.stream().mapToLong(Copy::bytes).sum();
        long wantedBytes = usedBytes > limitBytes ? limitBytes - limitBytes / 10 : limitBytes;
        for (Copy copy : copies) {
            if (usedBytes > wantedBytes && copy.used().isBefore(now.minus(IN_USE))) {
                Files.deleteIfExists(copy.path());
                usedBytes -= copy.bytes();
            }
        }
        return usedBytes;
    }

    private List<Copy> copies() throws IOException {
        List<Copy> copies = new ArrayList<>();
        for (Path path : FolderStore.children(folder.path(FILES))) {
            try {
                BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
                copies.add(new Copy(path, file.size(), file.lastAccessTime().toInstant()));
            } catch (NoSuchFileException e) {
                // Another process has evicted it.
            }
        }
        return copies;
    }

    /** DuckDB forgets what it knows of a file whose time of change is recent, or moves. */
    private void markUsed(Path file) throws IOException {
        Files.getFileAttributeView(file, BasicFileAttributeView.class)
                .setTimes(FileTime.fromMillis(0), FileTime.from(clock.instant()), null);
    }
}
