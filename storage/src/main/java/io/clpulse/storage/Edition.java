package io.clpulse.storage;

import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.DataFiles;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An archive as of one commit, for those who keep a copy of its rows. The caller picks the files that the views read.
 * Unlike a {@link Database}, it never moves on to a later commit: it throws {@link Outdated}.
 */
public final class Edition {
    private static final Sql WRITE = Sql.load(Edition.class, "edition-write.sql");
    private static final Sql WRITTEN = Sql.load(Edition.class, "edition-written.sql");

    private final CommitLog log;
    private final Clock clock;
    private final long commits;
    private final List<DataFile> files;

    /** The archive has gone on, and the work needs a later edition. */
    public static final class Outdated extends RuntimeException {
        public Outdated() {
            super("the archive changed while it was read");
        }
    }

    /** The rows of a new file, and the least and greatest of their times. */
    public record Written(long rows, Instant first, Instant last) {}

    Edition(CommitLog log, Clock clock) {
        this.log = log;
        this.clock = clock;
        synchronized (log) {
            this.commits = log.commits();
            this.files = log.files();
        }
    }

    public long commits() {
        return commits;
    }

    public List<DataFile> files(StoredTable table) {
        String name = table.tableName();
        return files.stream().filter(file -> file.table().equals(name)).toList();
    }

    /** Asks the views as if the archive had only these files. */
    public void forEach(Sql sql, List<DataFile> among, Consumer<Row> action, @Nullable Object... parameters) {
        try (Database database = new Database(ArchivePart.ofFiles(log, among), clock)) {
            database.costly().list(sql, row -> row, parameters).forEach(action);
        }
    }

    /** Writes the answer, which has a column {@code time}, as a Parquet file. Empty if it has no row. */
    public Optional<Written> write(Sql sql, List<DataFile> among, Path target, @Nullable Object... parameters) {
        try (Database database = new Database(ArchivePart.ofFiles(log, among), clock)) {
            Sql write = Sql.of(WRITE.text().formatted(sql.text(), DuckDb.literal(target.toString())));
            database.costly().run(write, Views.neededBy(sql), parameters, new Answer(names -> {}, row -> {}), false);
            return database
                    .costly()
                    .list(
                            WRITTEN,
                            row -> new Written(row.number("rows"), row.instant("first"), row.instant("last")),
                            DuckDb.pattern(target))
                    .stream()
                    .findFirst();
        }
    }

    /** Gives the file a second key in the archive's store, which outlives its first. */
    public void copy(DataFile file, String key) throws IOException {
        if (new DataFiles(log, clock.instant()).copyTo(file, key)) {
            return;
        }
        if (log.refresh().holdsAll(List.of(file))) {
            throw new IOException("the file %s of %s is missing".formatted(file.name(), file.table()));
        }
        throw new Outdated();
    }
}
