package io.clpulse.storage;

import io.clpulse.storage.commit.Folder;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The files that an outside reader finds under the tables, by listing them.
 *
 * @param emptyFiles those that give a table its columns, of this release and earlier ones
 */
record TableFolders(List<Path> dataFiles, List<Path> emptyFiles) {
    static TableFolders list(Folder folder) throws IOException {
        TableFolders found = new TableFolders(new ArrayList<>(), new ArrayList<>());
        for (StoredTable table : StoredTable.values()) {
            found.add(folder.root().resolve(table.tableName()), folder.partition(table.tableName(), LocalDate.EPOCH));
        }
        return found;
    }

    private void add(Path directory, Path firstDay) throws IOException {
        List<Path> entries;
        try (Stream<Path> listing = Files.list(directory)) {
            entries = listing.sorted().toList();
        } catch (NoSuchFileException e) {
            return;
        }
        for (Path entry : entries) {
            String name = entry.getFileName().toString();
            if (Files.isDirectory(entry)) {
                add(entry, firstDay);
            } else if (directory.equals(firstDay) && name.matches("empty-\\d+\\.parquet")) {
                emptyFiles.add(entry);
            } else if (name.endsWith(".parquet") || !(name.startsWith(".") || name.startsWith("_"))) {
                // Hive readers pass over hidden names, but the pattern in views.sql does not.
                dataFiles.add(entry);
            }
        }
    }
}
