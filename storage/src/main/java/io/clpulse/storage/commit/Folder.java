package io.clpulse.storage.commit;

import io.clpulse.schemas.problem.EnvironmentException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where things lie in an archive. Names that start with an underscore are ones that Hive readers pass over. */
public record Folder(Path root) {
    private static final Pattern STAGED = Pattern.compile("([\\w-]+)\\.(\\w+)\\.(\\d{4}-\\d\\d-\\d\\d)");

    public Folder {
        root = root.toAbsolutePath();
    }

    public Path partition(String table, LocalDate date) {
        return root.resolve(table).resolve("date=" + date);
    }

    /** Where outside readers find the file. */
    public Path published(DataFile file) {
        return partition(file.table(), file.date()).resolve(file.name() + ".parquet");
    }

    /** Where the file was written. It keeps this second name for a while after it is published. */
    public Path staged(DataFile file) {
        return staging().resolve(file.name() + '.' + file.table() + '.' + file.date());
    }

    /** The data file that an entry of the staging folder is a name of, without its rows and size. */
    static Optional<DataFile> stagedAt(Path entry) {
        Matcher name = STAGED.matcher(entry.getFileName().toString());
        return name.lookingAt()
                ? Optional.of(new DataFile(name.group(2), LocalDate.parse(name.group(3)), name.group(1), 0, 0))
                : Optional.empty();
    }

    public Path staging() {
        return root.resolve("_staging");
    }

    Path evidence() {
        return root.resolve("_evidence");
    }

    Path manifests() {
        return root.resolve("_manifests");
    }

    public EnvironmentException writeFailure(IOException cause) {
        return new EnvironmentException(
                "cannot write to the archive %s: %s; check its free space and permissions, and that its file system has hard links"
                        .formatted(root, describe(cause)),
                cause);
    }

    public EnvironmentException readFailure(IOException cause) {
        return new EnvironmentException(
                "cannot read the archive %s: %s; check its permissions, or restore it from a copy"
                        .formatted(root, describe(cause)),
                cause);
    }

    /** Forces a file, or the names in a folder, to disk. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    public static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        }
    }

    /** Deletes a file or a tree, which another process may be deleting too. */
    public static void delete(Path path) throws IOException {
        try {
            if (Files.isDirectory(path)) {
                for (Path entry : list(path)) {
                    delete(entry);
                }
            }
            Files.delete(path);
        } catch (NoSuchFileException e) {
            // The other process was first.
        }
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
}
