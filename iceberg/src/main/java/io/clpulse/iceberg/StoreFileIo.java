package io.clpulse.iceberg;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.clpulse.storage.commit.ArchiveSite;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** Iceberg's manifests and their lists in the archive's store. They are small and never change, so it keeps the latest. */
final class StoreFileIo implements FileIO {
    private static final long KEPT_BYTES = 4 << 20;

    private final ArchiveSite site;
    private final String root;
    private final Cache<String, byte[]> kept = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(KEPT_BYTES)
            .weigher((String location, byte[] content) -> content.length)
            .build();

    StoreFileIo(ArchiveSite site) throws IOException {
        this.site = site;
        Optional<Path> folder = site.localFolder();
        this.root = folder.isPresent()
                ? "file://" + folder.get().toRealPath()
                : site.address().replaceFirst("/$", "");
    }

    /** The archive, as outside readers name it. */
    String root() {
        return root;
    }

    String location(String key) {
        return root + '/' + key;
    }

    /** The next reads ask the store. */
    void forget() {
        kept.invalidateAll();
    }

    @Override
    public InputFile newInputFile(String location) {
        return new InMemoryInputFile(location, kept.get(location, this::read));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new Output(location);
    }

    @Override
    public void deleteFile(String location) {
        kept.invalidate(location);
        try {
            site.store().delete(key(location));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] read(String location) {
        try {
            return site.store().read(key(location));
        } catch (NoSuchFileException e) {
            throw new NotFoundException(e, "%s is missing", location);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String key(String location) {
        if (!location.startsWith(location(IcebergTables.FOLDER + '/'))) {
            throw new NotFoundException("%s lies outside %s", location, location(IcebergTables.FOLDER));
        }
        return location.substring(root.length() + 1);
    }

    /** Its name is new, so there is nothing to overwrite. */
    private final class Output implements OutputFile {
        private final String location;

        Output(String location) {
            this.location = location;
        }

        @Override
        public PositionOutputStream create() {
            return new PositionOutputStream() {
                private final ByteArrayOutputStream content = new ByteArrayOutputStream();
                private boolean stored;

                @Override
                public long getPos() {
                    return content.size();
                }

                @Override
                public void write(int next) {
                    content.write(next);
                }

                @Override
                public void write(byte[] bytes, int from, int length) {
                    content.write(bytes, from, length);
                }

                @Override
                public void close() throws IOException {
                    if (!stored) {
                        byte[] bytes = content.toByteArray();
                        site.put(key(location), bytes);
                        kept.put(location, bytes);
                        stored = true;
                    }
                }
            };
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return create();
        }

        @Override
        public String location() {
            return location;
        }

        @Override
        public InputFile toInputFile() {
            return newInputFile(location);
        }
    }
}
