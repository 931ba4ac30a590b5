package io.clpulse.storage;

import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.store.ObjectStore.Entry;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The files that an outside reader finds under the tables, by listing them.
 *
 * @param emptyFiles those that give a table its columns, of this release and earlier ones
 */
record TableFolders(List<Entry> dataFiles, List<Entry> emptyFiles) {
    static TableFolders list(ArchiveSite site) throws IOException {
        Map<String, Entry> entries = new ConcurrentSkipListMap<>();
        site.each(
                List.of(StoredTable.values()),
                table -> site.store().list(table.tableName()).forEach(entry -> entries.put(entry.key(), entry)));
        TableFolders found = new TableFolders(new ArrayList<>(), new ArrayList<>());
        for (Entry entry : entries.values()) {
            String name = entry.name();
            if (entry.key().matches("\\w+/date=1970-01-01/empty-\\d+\\.parquet")) {
                found.emptyFiles.add(entry);
            } else if (name.endsWith(".parquet") || !(name.startsWith(".") || name.startsWith("_"))) {
                // Hive readers pass over hidden names, but the pattern in views.sql does not.
                found.dataFiles.add(entry);
            }
        }
        return found;
    }
}
