package io.clpulse.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.Keys;
import io.clpulse.storage.parquet.ParquetFile;
import io.clpulse.storage.store.ObjectStore.Entry;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Creates what an archive holds before its first row. Several processes may do so at once. */
final class ArchiveSkeleton {
    private static final Pattern EMPTY_FILE = Pattern.compile("empty-(\\d{1,9})\\.parquet");

    private ArchiveSkeleton() {}

    static void create(ArchiveSite site) throws IOException {
        try {
            addWhatIsMissing(site);
        } catch (NoSuchFileException e) {
            // This process was frozen, and another one cleared its drafts away.
            addWhatIsMissing(site);
        }
    }

    private static void addWhatIsMissing(ArchiveSite site) throws IOException {
        Optional<String> format = ArchiveFormat.of(site);
        format.ifPresent(known -> ArchiveFormat.requireKnown(site, known));
        addTables(site);
        if (format.isEmpty()) {
            CommitLog.create(site);
            ArchiveFormat.write(site, ArchiveFormat.VERSION);
        }
    }

    static void addTables(ArchiveSite site) throws IOException {
        site.local().prepare();
        site.each(List.of(StoredTable.values()), table -> addEmptyFile(site, table));
        site.putUnlessHeld("views.sql", Views.forOutsideReaders().getBytes(UTF_8));
    }

    /** A file with no rows gives readers the columns of a table that is empty, or whose files are all older. */
    static String emptyFile(StoredTable table) {
        return Keys.partition(table.tableName(), LocalDate.EPOCH) + "/empty-0"
                + table.columns().size() + ".parquet";
    }

    private static void addEmptyFile(ArchiveSite site, StoredTable table) throws IOException {
        String key = emptyFile(table);
        List<Entry> others = new ArrayList<>(site.store().list(Keys.partition(table.tableName(), LocalDate.EPOCH)));
        if (!others.removeIf(entry -> entry.key().equals(key))) {
            Path draft = site.workFile();
            try (ParquetFile file = new ParquetFile(draft, table.columns())) {
                file.finish();
            }
            site.putAndDelete(key, draft);
        }
        // Release 0.1.0 wrote no leading zero, and times in milliseconds.
        for (Entry other : others) {
            Matcher name = EMPTY_FILE.matcher(other.name());
            if (name.matches()
                    && Integer.parseInt(name.group(1)) <= table.columns().size()) {
                site.store().delete(other.key());
            }
        }
    }
}
