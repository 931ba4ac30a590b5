package io.clpulse.storage.commit;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.store.FileCache;
import io.clpulse.storage.store.FolderStore;
import io.clpulse.storage.store.ObjectStore;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** The store that an archive lies in, and the local files through which it is read and written. It is thread-safe. */
public final class ArchiveSite {
    private static final int RACING_WRITES = 4;

    private final ObjectStore store;
    private final LocalFiles local;
    private final Fencing fencing;
    private final boolean overlapping;

    /** What to do for each of many items. */
    public interface Task<T> {
        void run(T item) throws IOException;
    }

    private ArchiveSite(FolderStore folder) {
        this.store = folder;
        this.local = new LocalFiles.InPlace(folder);
        this.fencing = new FolderFencing(folder);
        this.overlapping = false;
    }

    private ArchiveSite(ObjectStore bucket, FileCache cache, boolean overlapping) {
        this.store = bucket;
        this.local = new LocalFiles.Cached(bucket, cache);
        this.fencing = new BucketFencing(this);
        this.overlapping = overlapping;
    }

    public static ArchiveSite of(Path folder) {
        return new ArchiveSite(new FolderStore(folder));
    }

    public static ArchiveSite of(ObjectStore bucket, FileCache cache) {
        return new ArchiveSite(bucket, cache, true);
    }

    /** Makes every request on its caller's thread, so that a simulation decides their order. */
    public static ArchiveSite sequential(ObjectStore bucket, FileCache cache) {
        return new ArchiveSite(bucket, cache, false);
    }

    public ObjectStore store() {
        return store;
    }

    public LocalFiles local() {
        return local;
    }

    /** The archive's path or URL. */
    public String address() {
        return store.address("");
    }

    /** Empty for a bucket. */
    public Optional<Path> localFolder() {
        return store instanceof FolderStore folder ? Optional.of(folder.root()) : Optional.empty();
    }

    public boolean isRemote() {
        return localFolder().isEmpty();
    }

    /** A new local path that the store can take a file from. What is left there is cleared in time. */
    public Path workFile() throws IOException {
        return local.workFile(Keys.inStaging("whole-" + UUID.randomUUID()));
    }

    public void put(String key, byte[] content) throws IOException {
        putAndDelete(key, Files.write(workFile(), content));
    }

    public void putUnlessHeld(String key, byte[] content) throws IOException {
        if (!Arrays.equals(store.readIfHeld(key).orElse(null), content)) {
            put(key, content);
        }
    }

    public void putAndDelete(String key, Path workFile) throws IOException {
        try {
            store.put(key, workFile);
        } finally {
            Files.deleteIfExists(workFile);
        }
    }

    public boolean holds(String key) throws IOException {
        return store.find(key).isPresent();
    }

    /** On a bucket the tasks run side by side, so they must be thread-safe. */
    public <T> void each(Collection<T> items, Task<T> task) throws IOException {
        Transfers transfers = new Transfers(overlapping && items.size() > 1);
        for (T item : items) {
            transfers.start(() -> task.run(item));
        }
        transfers.await();
    }

    /** Proves that of several writers of one key exactly one wins, which every commit counts on. */
    public void requireConditionalWrites() {
        String key = Keys.inStaging("probe-" + UUID.randomUUID());
        AtomicInteger winners = new AtomicInteger();
        Task<Integer> write = writer -> {
            Path file = Files.writeString(workFile(), writer.toString());
            try {
                winners.addAndGet(store.create(key, file) ? 1 : 0);
            } finally {
                Files.deleteIfExists(file);
            }
        };
        try {
            local.prepare();
            each(IntStream.range(0, RACING_WRITES).boxed().toList(), write);
            write.run(RACING_WRITES);
            store.delete(key);
        } catch (IOException e) {
            throw writeFailure(e);
        }
        if (winners.get() != 1) {
            throw new EnvironmentException(
                    "the store of %s ignores If-None-Match: %d of %d writers could create one object, so commits would overwrite each other. Use a store with conditional writes."
                            .formatted(address(), winners.get(), RACING_WRITES + 1));
        }
    }

    public EnvironmentException writeFailure(IOException cause) {
        String advice =
                isRemote() ? "" : "; check its free space and permissions, and that its file system has hard links";
        return new EnvironmentException(
                "cannot write to the archive %s: %s%s".formatted(address(), describe(cause), advice), cause);
    }

    public EnvironmentException readFailure(IOException cause) {
        String advice = isRemote() ? "" : "; check its permissions, or restore it from a copy";
        return new EnvironmentException(
                "cannot read the archive %s: %s%s".formatted(address(), describe(cause), advice), cause);
    }

    public static String describe(IOException cause) {
        if (cause instanceof AccessDeniedException) {
            return "permission denied for " + cause.getMessage();
        }
        if (cause instanceof NoSuchFileException) {
            return cause.getMessage() + " is missing";
        }
        return cause instanceof FileAlreadyExistsException
                ? cause.getMessage() + " is in the way"
                : String.valueOf(cause.getMessage());
    }

    @Override
    public String toString() {
        return address();
    }

    Fencing fencing() {
        return fencing;
    }

    public Transfers transfers() {
        return new Transfers(overlapping);
    }
}
