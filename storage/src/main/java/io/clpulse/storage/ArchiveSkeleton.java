package io.clpulse.storage;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.Folder;
import io.clpulse.storage.parquet.ParquetFile;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Creates what an archive holds before its first row. Several processes may do so at once. */
final class ArchiveSkeleton {
    private static final Pattern EMPTY_FILE = Pattern.compile("empty-(\\d{1,9})\\.parquet");

    private ArchiveSkeleton() {}

    static void create(Folder folder) throws IOException {
        try {
            addWhatIsMissing(folder);
        } catch (NoSuchFileException e) {
            // This process was frozen, and another one cleared its drafts away.
            addWhatIsMissing(folder);
        }
    }

    private static void addWhatIsMissing(Folder folder) throws IOException {
        if (Files.exists(ArchiveFormat.file(folder))) {
            ArchiveFormat.requireKnown(folder);
        }
        addTables(folder);
        if (!Files.exists(ArchiveFormat.file(folder))) {
            CommitLog.create(folder);
            putText(folder, ArchiveFormat.file(folder), ArchiveFormat.VERSION + '\n');
            Folder.sync(folder.root());
        }
    }

    static void addTables(Folder folder) throws IOException {
        Files.createDirectories(folder.staging());
        for (StoredTable table : StoredTable.values()) {
            addEmptyFile(folder, table);
        }
        putText(folder, folder.root().resolve("views.sql"), Views.forOutsideReaders());
    }

    /** A file with no rows gives readers the columns of a table that is empty, or whose files are all older. */
    static Path emptyFile(Folder folder, StoredTable table) {
        return folder.partition(table.tableName(), LocalDate.EPOCH)
                .resolve(String.format(
                        Locale.ROOT, "empty-0%d.parquet", table.columns().size()));
    }

    private static void addEmptyFile(Folder folder, StoredTable table) throws IOException {
        Path path = emptyFile(folder, table);
        if (!Files.exists(path)) {
            Path draft = draft(folder);
            try (ParquetFile file = new ParquetFile(draft, table.columns())) {
                file.finish();
            }
            Files.createDirectories(folder.partition(table.tableName(), LocalDate.EPOCH));
            put(draft, path);
        }
        // Release 0.1.0 wrote no leading zero, and times in milliseconds.
        for (Path other : Folder.list(folder.partition(table.tableName(), LocalDate.EPOCH))) {
            Matcher name = EMPTY_FILE.matcher(other.getFileName().toString());
            int columns = name.matches() ? Integer.parseInt(name.group(1)) : Integer.MAX_VALUE;
            if (columns <= table.columns().size() && !other.equals(path)) {
                Files.deleteIfExists(other);
            }
        }
    }

    private static void putText(Folder folder, Path path, String text) throws IOException {
        if (!Files.exists(path) || !Files.readString(path).equals(text)) {
            put(Files.writeString(draft(folder), text), path);
        }
    }

    private static void put(Path draft, Path path) throws IOException {
        Folder.sync(draft);
        Files.move(draft, path, ATOMIC_MOVE);
    }

    private static Path draft(Folder folder) {
        return folder.staging().resolve("layout-" + UUID.randomUUID());
    }
}
