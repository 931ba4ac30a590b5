package io.clpulse.ingest.delivery;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where things are in a data folder. The archive may lie elsewhere, shared with other machines. */
public record DataFolder(Path root, ArchivePlace archivePlace, long cacheBytes) {
    public static final int DEFAULT_CACHE_MIB = 4096;

    public DataFolder(Path root, Path archive) {
        this(root, new ArchivePlace.InFolder(archive), (long) DEFAULT_CACHE_MIB << 20);
    }

    public static DataFolder at(Path root) {
        return new DataFolder(root, root.resolve("archive"));
    }

    /** The archive's folder, for those who know that it has one. */
    public Path archive() {
        if (archivePlace instanceof ArchivePlace.InFolder folder) {
            return folder.path();
        }
        throw new IllegalStateException(archivePlace + " is no folder");
    }

    /** Copies of a bucket's files. */
    public Path cache() {
        return root.resolve("cache");
    }

    public Path spools() {
        return root.resolve("spool");
    }

    /** The embedded broker's log. */
    public Path broker() {
        return root.resolve("kafka");
    }

    public Path logs() {
        return root.resolve("logs");
    }

    /** Creates the folder if need be, and proves that it can be written. */
    public void prepare() {
        try {
            Files.createDirectories(logs());
            Files.delete(Files.createTempFile(Files.createDirectories(spools()), "probe", null));
        } catch (IOException e) {
            throw new EnvironmentException(
                    "cannot write the data folder %s: %s. Name a writable folder with --data."
                            .formatted(root, Problems.reason(e)),
                    e);
        }
    }
}
