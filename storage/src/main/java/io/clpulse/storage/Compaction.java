package io.clpulse.storage;

import static java.util.stream.Collectors.groupingBy;

import io.clpulse.storage.commit.Change;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.Staging;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Merges the small files of a table and day. While the day lasts, only files of like size are merged, so a row is
 * rewritten a few times and not at every pass. Afterwards all that is small becomes one file.
 */
final class Compaction {
    private static final Logger LOG = LoggerFactory.getLogger(Compaction.class);
    private static final Sql MERGE = Sql.load(Compaction.class, "merge.sql");
    // An open run gets a version every few seconds, and only the last of them is ever shown.
    private static final Sql WITHOUT_OLD_PROGRESS = Sql.load(Compaction.class, "without-old-progress.sql");
    private static final int MIN_FILES = 8;
    private static final int MAX_FILES = 512;
    private static final long SMALL_ROWS = 500_000;
    private static final long BURST_ROWS = 50_000;
    private static final long SMALL_BYTES = 8 << 20;

    private final CommitLog log;
    private final Clock clock;

    Compaction(CommitLog log, Clock clock) {
        this.log = log;
        this.clock = clock;
    }

    void run() throws IOException {
        List<List<DataFile>> merges = plan(log.refresh().files(), LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC));
        if (merges.isEmpty()) {
            return;
        }
        IOException failure = null;
        try (Connection connection = DuckDb.start(Map.of("threads", "1", "memory_limit", "512MB"))) {
            for (List<DataFile> files : merges) {
                try {
                    merge(connection, files);
                } catch (IOException e) {
                    // One damaged file must not keep the other days from being merged.
                    failure = e;
                }
            }
        } catch (SQLException e) {
            throw new IOException(DuckDb.firstLine(e), e);
        }
        if (failure != null) {
            throw failure;
        }
    }

    static List<List<DataFile>> plan(List<DataFile> files, LocalDate today) {
        List<List<DataFile>> merges = new ArrayList<>();
        files.stream()
                .filter(file -> isSmall(file, today))
                .sorted(Comparator.comparingLong(DataFile::rows))
                .collect(groupingBy(file -> file.table() + file.date()))
                .values()
                .forEach(day -> planDay(day, day.get(0).date().isBefore(today), merges));
        return merges;
    }

    /** Merging what a burst of launches wrote would halve the archiver's speed, so that waits for the day's end. */
    private static boolean isSmall(DataFile file, LocalDate today) {
        return file.bytes() < SMALL_BYTES && file.rows() < (file.date().isBefore(today) ? SMALL_ROWS : BURST_ROWS);
    }

    private static void planDay(List<DataFile> smallestFirst, boolean dayIsOver, List<List<DataFile>> merges) {
        List<DataFile> group = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        for (DataFile file : smallestFirst) {
            boolean full = rows >= SMALL_ROWS || bytes >= SMALL_BYTES || group.size() == MAX_FILES;
            boolean muchLarger = !dayIsOver && file.rows() > Math.max(2 * rows, 1000);
            if (full || muchLarger) {
                addIfWorthwhile(group, full || dayIsOver, merges);
                group = new ArrayList<>();
                rows = 0;
                bytes = 0;
            }
            group.add(file);
            rows += file.rows();
            bytes += file.bytes();
        }
        addIfWorthwhile(group, dayIsOver, merges);
    }

    private static void addIfWorthwhile(List<DataFile> group, boolean lastMerge, List<List<DataFile>> merges) {
        if (group.size() >= (lastMerge ? 2 : MIN_FILES)) {
            merges.add(group);
        }
    }

    /** Another process that merges or prunes the same files first, or cancels this change, causes no failure. */
    private void merge(Connection connection, List<DataFile> files) throws IOException {
        if (!log.refresh().holdsAll(files)) {
            return;
        }
        try (Change change = new Change(log, clock.instant())) {
            try {
                replace(connection, files, change);
            } catch (SQLException e) {
                if (log.refresh().holdsAll(files) && !change.isAbandoned()) {
                    throw new IOException(DuckDb.firstLine(e), e);
                }
            } catch (NoSuchFileException e) {
                if (!change.isAbandoned()) {
                    throw e;
                }
            }
        }
    }

    private void replace(Connection connection, List<DataFile> files, Change change) throws IOException, SQLException {
        DataFile first = files.get(0);
        Staging staging = new Staging(log);
        List<Path> inputs = files.stream()
                .map(file -> staging.locate(file, clock.instant())
                        .orElse(log.folder().published(file)))
                .toList();
        Path output = change.stage(first.table(), first.date());
        try (Statement statement = connection.createStatement()) {
            String scan = DuckDb.scan(inputs);
            requireCommittedRows(statement, scan, files);
            boolean holdsProgress = first.table().equals(StoredTable.RUN_VERSIONS.tableName());
            String source = holdsProgress ? WITHOUT_OLD_PROGRESS.text().formatted(scan) : scan;
            long rows = statement.executeLargeUpdate(MERGE.text().formatted(source, DuckDb.literal(output.toString())));
            change.add(output, rows);
        }
        change.remove(files);
        if (change.commit()) {
            LOG.debug("Merged {} files of {} on {}", files.size(), first.table(), first.date());
        }
    }

    private static void requireCommittedRows(Statement statement, String scan, List<DataFile> files)
            throws IOException, SQLException {
        long committed = files.stream().mapToLong(DataFile::rows).sum();
        try (ResultSet count = statement.executeQuery("SELECT count(*) FROM " + scan)) {
            if (!count.next() || count.getLong(1) != committed) {
                throw new IOException("%d files of %s on %s do not hold the %d rows that were committed"
                        .formatted(
                                files.size(), files.get(0).table(), files.get(0).date(), committed));
            }
        }
    }
}
