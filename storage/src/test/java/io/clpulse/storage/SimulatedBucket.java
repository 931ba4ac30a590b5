package io.clpulse.storage;

import io.clpulse.storage.WatchedProvider.Step;
import io.clpulse.storage.WatchedProvider.Watcher;
import io.clpulse.storage.store.FolderStore;
import io.clpulse.storage.store.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * One process's view of a bucket, with a watcher who is asked before each request and before the reply to each write.
 * The objects are files, so that a test can read them as an outside reader would. Nothing is linked or renamed.
 */
final class SimulatedBucket implements ObjectStore {
    private final FolderStore objects;
    private final Watcher watcher;
    private final List<Runnable> stragglers;

    /** Thrown by a watcher, it makes a write time out and happen later. */
    static final class Straggles extends IOException {
        private static final long serialVersionUID = 1L;

        Straggles() {
            super(SimulatedArchiver.TIMED_OUT);
        }
    }

    private interface Write {
        boolean apply() throws IOException;
    }

    /** @param stragglers gets the writes that are still on their way */
    SimulatedBucket(Path directory, Watcher watcher, List<Runnable> stragglers) {
        this.objects = new FolderStore(directory);
        this.watcher = watcher;
        this.stragglers = stragglers;
    }

    @Override
    public String address(String key) {
        return "s3://simulated/" + key;
    }

    @Override
    public boolean create(String key, Path file) throws IOException {
        byte[] content = Files.readAllBytes(file);
        return request(Step.LINK, () -> objects.find(key).isEmpty() && store(key, content));
    }

    @Override
    public void put(String key, Path file) throws IOException {
        byte[] content = Files.readAllBytes(file);
        request(Step.CREATE, () -> store(key, content));
    }

    @Override
    public boolean copy(String from, String to) throws IOException {
        return request(Step.LINK, () -> objects.find(from).isPresent() && store(to, objects.read(from)));
    }

    @Override
    public InputStream open(String key) throws IOException {
        watcher.before(Step.READ);
        return new ByteArrayInputStream(objects.read(key));
    }

    @Override
    public Optional<Entry> find(String key) throws IOException {
        watcher.before(Step.READ);
        return objects.find(key);
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        watcher.before(Step.READ);
        return objects.list(folder).stream()
                .sorted(Comparator.comparing(Entry::key))
                .toList();
    }

    @Override
    public List<String> folders(String folder) throws IOException {
        watcher.before(Step.READ);
        return objects.folders(folder);
    }

    @Override
    public void delete(String key) throws IOException {
        request(Step.DELETE, () -> objects.find(key).isPresent() && Files.deleteIfExists(objects.path(key)));
    }

    private boolean store(String key, byte[] content) throws IOException {
        Files.createDirectories(objects.path(key).getParent());
        Files.write(objects.path(key), content);
        return true;
    }

    private boolean request(Step step, Write write) throws IOException {
        try {
            watcher.before(step);
        } catch (Straggles e) {
            stragglers.add(() -> {
                try {
                    write.apply();
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            });
            throw e;
        }
        boolean result = write.apply();
        watcher.before(Step.REPLY);
        return result;
    }
}
