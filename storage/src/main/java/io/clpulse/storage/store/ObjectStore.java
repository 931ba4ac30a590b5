package io.clpulse.storage.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Bytes under keys such as {@code launches/date=2025-03-04/a.parquet}. It is thread-safe. An object appears whole or not
 * at all, and every reader sees a write once it has returned. A write that throws may have happened, or may yet happen.
 */
public interface ObjectStore {
    /** Its time is by the store's clock, which may count whole seconds. */
    record Entry(String key, long bytes, Instant modified) {
        public String name() {
            return key.substring(key.lastIndexOf('/') + 1);
        }
    }

    /** The key's path or URL, for messages and outside readers. The empty key gives the store's own. */
    String address(String key);

    /** Stores a local file unless the key is taken. Of those who race for a key, exactly one gets true. */
    boolean create(String key, Path file) throws IOException;

    /** Stores a local file in place of what the key holds. The caller deletes the file, and never changes it. */
    void put(String key, Path file) throws IOException;

    /** Gives an object that never changes a second key, unless it has that key. False if it is gone. */
    boolean copy(String from, String to) throws IOException;

    /** Throws {@link NoSuchFileException} if the key holds nothing. */
    InputStream open(String key) throws IOException;

    /** Throws {@link NoSuchFileException} if the key holds nothing. */
    default byte[] read(String key) throws IOException {
        try (InputStream content = open(key)) {
            return content.readAllBytes();
        }
    }

    /** Empty if the key holds nothing. */
    default Optional<byte[]> readIfHeld(String key) throws IOException {
        try {
            return Optional.of(read(key));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /**
     * Writes the object to a new local file.
     *
     * @throws NoSuchFileException if the key holds nothing
     */
    default void download(String key, Path target) throws IOException {
        try (InputStream content = open(key)) {
            Files.copy(content, target);
        }
    }

    Optional<Entry> find(String key) throws IOException;

    /** Every object below {@code FOLDER/}, at any depth and in no order. The empty folder is the whole store. */
    List<Entry> list(String folder) throws IOException;

    /** The names of the folders right below {@code FOLDER/}. */
    List<String> folders(String folder) throws IOException;

    /** Does nothing if the key holds nothing. */
    void delete(String key) throws IOException;

    /** Frees what unfinished writes from before this time hold, which no listing shows. Cheap to call often. */
    default void abortWritesBefore(Instant time) throws IOException {}
}
