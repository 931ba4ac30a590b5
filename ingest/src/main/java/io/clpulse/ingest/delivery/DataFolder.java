package io.clpulse.ingest.delivery;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where things are in a data folder. The archive may lie elsewhere, shared with other machines. */
public record DataFolder(Path root, Path archive) {
    public static DataFolder at(Path root) {
        return new DataFolder(root, root.resolve("archive"));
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
