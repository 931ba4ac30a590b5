package io.clpulse.storage.commit;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.store.FileCache;
import io.clpulse.storage.store.FolderStore;
import io.clpulse.storage.store.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Objects as local files, which is what DuckDB and the Parquet writer need. A folder's objects are files already. */
public sealed interface LocalFiles {
    /** Makes the place for work files. */
    void prepare() throws IOException;

    /** Where to write what will be stored under a key in staging. */
    Path workFile(String key) throws IOException;

    /**
     * The object as a file.
     *
     * @param name of its copy; no other content ever has it
     * @param check of a new copy
     * @throws NoSuchFileException if there is neither a copy nor an object
     */
    Path fetch(String key, String name, ArchiveSite.Task<Path> check) throws IOException;

    /** The copy of this name, if it takes no request. */
    Optional<Path> cached(String name) throws IOException;

    /** Keeps a work file that has been stored, to spare its download. */
    void keep(String name, Path workFile) throws IOException;

    void forget(String name) throws IOException;

    /** Reads what the store holds now, past any copy. */
    void inspect(String key, ArchiveSite.Task<Path> reader) throws IOException;

    /** Refuses a query whose files cannot all be here at once. */
    void requireRoomFor(long bytes);

    /** Frees space, if there are copies. */
    void trim() throws IOException;

    record InPlace(FolderStore folder) implements LocalFiles {
        @Override
        public void prepare() throws IOException {
            Files.createDirectories(folder.path(Keys.STAGING));
        }

        @Override
        public Path workFile(String key) {
            return folder.path(key);
        }

        @Override
        public Path fetch(String key, String name, ArchiveSite.Task<Path> check) throws IOException {
            Path path = folder.path(key);
            path.getFileSystem().provider().checkAccess(path);
            return path;
        }

        @Override
        public Optional<Path> cached(String name) {
            return Optional.empty();
        }

        @Override
        public void keep(String name, Path workFile) {}

        @Override
        public void forget(String name) {}

        @Override
        public void inspect(String key, ArchiveSite.Task<Path> reader) throws IOException {
            reader.run(fetch(key, key, path -> {}));
        }

        @Override
        public void requireRoomFor(long bytes) {}

        @Override
        public void trim() {}
    }

    record Cached(ObjectStore bucket, FileCache cache) implements LocalFiles {
        @Override
        public void prepare() {}

        @Override
        public Path workFile(String key) throws IOException {
            return cache.workFile();
        }

        @Override
        public Path fetch(String key, String name, ArchiveSite.Task<Path> check) throws IOException {
            if (cache.find(name).isEmpty()) {
                inspect(key, download -> {
                    check.run(download);
                    cache.add(name, download);
                });
            }
            return cache.path(name);
        }

        @Override
        public Optional<Path> cached(String name) throws IOException {
            return cache.find(name);
        }

        @Override
        public void keep(String name, Path workFile) throws IOException {
            cache.add(name, workFile);
        }

        @Override
        public void forget(String name) throws IOException {
            cache.remove(name);
        }

        @Override
        public void inspect(String key, ArchiveSite.Task<Path> reader) throws IOException {
            Path download = cache.workFile();
            try {
                bucket.download(key, download);
                reader.run(download);
            } finally {
                Files.deleteIfExists(download);
            }
        }

        @Override
        public void requireRoomFor(long bytes) {
            if (bytes > cache.limitBytes()) {
                throw new EnvironmentException(
                        "the query reads %d MiB of %s, and the cache holds %d MiB; raise --cache-size, or ask the Iceberg tables"
                                .formatted((bytes >> 20) + 1, bucket.address(""), cache.limitBytes() >> 20));
            }
        }

        @Override
        public void trim() throws IOException {
            cache.trim();
        }
    }
}
