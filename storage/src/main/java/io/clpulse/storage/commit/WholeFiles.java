package io.clpulse.storage.commit;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.UUID;

/** Gives a file its name in an archive only once it is whole and on disk. */
public record WholeFiles(Folder folder) {
    /** Where to write. What is left there is cleared with the rest of the staging folder. */
    public Path draft() {
        return folder.staging().resolve("whole-" + UUID.randomUUID());
    }

    public void put(Path draft, Path path) throws IOException {
        Path directory = path.resolveSibling("");
        Files.setLastModifiedTime(draft, FileTime.from(Instant.now()));
        Folder.sync(draft);
        boolean isNew = Files.notExists(directory);
        Files.createDirectories(directory);
        Files.move(draft, path, ATOMIC_MOVE);
        Folder.sync(directory);
        while (isNew && !directory.equals(folder.root())) {
            directory = directory.resolveSibling("");
            Folder.sync(directory);
        }
    }
}
