package io.clpulse.storage;

import static java.util.stream.Collectors.groupingBy;

import io.clpulse.storage.commit.Bounds;
import io.clpulse.storage.commit.Change;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.Keys;
import io.clpulse.storage.commit.RunSet;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One pass that brings an archive's files into shape. First the files without bounds get them, which is quick. Then
 * come the merges of the {@link MergePlan}, the newest days first.
 */
final class Compaction {
    private static final Logger LOG = LoggerFactory.getLogger(Compaction.class);
    private static final int DESCRIBED_FILES = 256;
    // While a year of old files is rewritten, those that arrive meanwhile must get their turn.
    private static final Duration PLAN_LIFETIME = Duration.ofSeconds(15);

    private final CommitLog log;
    private final Clock clock;
    private final BooleanSupplier stopping;
    // One damaged file must not keep the others from being merged.
    private final Set<String> setAside = new HashSet<>();
    private @Nullable IOException failure;

    Compaction(CommitLog log, Clock clock, BooleanSupplier stopping) {
        this.log = log;
        this.clock = clock;
        this.stopping = stopping;
    }

    /** False when there was nothing to do. */
    boolean run() throws IOException {
        List<DataFile> unbounded = withoutBounds();
        if (unbounded.isEmpty() && plan().isEmpty()) {
            return false;
        }
        try (Connection connection = Engine.of(true).connect()) {
            for (int from = 0; from < unbounded.size() && !stopping.getAsBoolean(); from += DESCRIBED_FILES) {
                describe(connection, unbounded.subList(from, Math.min(unbounded.size(), from + DESCRIBED_FILES)));
            }
            boolean more = true;
            while (more && !stopping.getAsBoolean()) {
                more = follow(connection, plan());
            }
        } catch (SQLException e) {
            throw new IOException(DuckDb.firstLine(e), e);
        }
        if (failure != null) {
            throw failure;
        }
        return true;
    }

    private Map<String, List<DataFile>> filesByTable() {
        return log.refresh().files().stream()
                .filter(file -> !setAside.contains(file.name()))
                .collect(groupingBy(DataFile::table));
    }

    private List<DataFile> withoutBounds() {
        Map<String, List<DataFile>> files = filesByTable();
        return Stream.of(StoredTable.values())
                .filter(Layout::isOfRuns)
                .flatMap(table -> files.getOrDefault(table.tableName(), List.of()).stream())
                .filter(file -> file.bounds().runs() == null)
                .sorted(Comparator.comparing(DataFile::date).reversed())
                .toList();
    }

    /** Today's merges, then the tables that history is read from, and last the bulk of the events. */
    private List<Merge> plan() {
        LocalDate today = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
        Map<String, List<DataFile>> files = filesByTable();
        List<Merge> merges = new ArrayList<>();
        for (StoredTable table : StoredTable.values()) {
            for (List<DataFile> group : MergePlan.of(table, files.getOrDefault(table.tableName(), List.of()), today)) {
                merges.add(
                        new Merge(group, Layout.of(table), group.get(0).date().isBefore(today)));
            }
        }
        merges.sort(Comparator.comparing(Merge::dayIsOver)
                .thenComparing(merge -> merge.layout == Layout.BY_DAY)
                .thenComparing(merge -> merge.files.get(0).date(), Comparator.reverseOrder()));
        return merges;
    }

    private record Merge(List<DataFile> files, Layout layout, boolean dayIsOver) {}

    /** True when it is worth making another plan. */
    private boolean follow(Connection connection, List<Merge> plan) {
        long startNs = System.nanoTime();
        boolean more = false;
        for (Merge merge : plan) {
            if (stopping.getAsBoolean() || System.nanoTime() - startNs > PLAN_LIFETIME.toNanos()) {
                return true;
            }
            try {
                Rewrite rewrite = new Rewrite(log, clock, connection, merge.files);
                boolean byLane = merge.layout == Layout.BY_LANE && merge.dayIsOver;
                if (byLane ? rewrite.shareOutByLane(stopping) : rewrite.merge()) {
                    LOG.debug(
                            "Rewrote {} files of {}",
                            merge.files.size(),
                            merge.files.get(0).table());
                    more |= merge.dayIsOver;
                }
            } catch (IOException e) {
                fail(e);
                more |= setAsideTheDamaged(connection, merge.files);
            }
        }
        return more;
    }

    /** The first failure is the one that is reported. */
    private void fail(IOException cause) {
        if (failure == null) {
            failure = cause;
        }
        LOG.debug("Compaction goes on without some files", cause);
    }

    /** False when none is damaged, as on a full disk. Then all of them wait for the next pass. */
    private boolean setAsideTheDamaged(Connection connection, List<DataFile> files) {
        int before = setAside.size();
        files.forEach(file -> runsOf(connection, file));
        if (setAside.size() > before) {
            return true;
        }
        files.forEach(file -> setAside.add(file.name()));
        return false;
    }

    private void describe(Connection connection, List<DataFile> files) throws IOException {
        Map<DataFile, Bounds> found = new LinkedHashMap<>();
        for (DataFile file : files) {
            RunSet runs = stopping.getAsBoolean() ? null : runsOf(connection, file);
            if (runs != null) {
                found.put(
                        file,
                        new Bounds(file.bounds().columns(), runs, file.bounds().byLane()));
            }
        }
        found.keySet().removeIf(file -> !log.refresh().holdsAll(List.of(file)));
        if (!found.isEmpty()) {
            try (Change change = new Change(log, clock.instant())) {
                found.forEach(change::describe);
                change.commit();
            }
        }
    }

    /** Null for a file that is gone, or damaged and so set aside. */
    private @Nullable RunSet runsOf(Connection connection, DataFile file) {
        try {
            return new Rewrite(log, clock, connection, List.of(file)).runs();
        } catch (IOException | SQLException e) {
            if (log.refresh().holdsAll(List.of(file))) {
                setAside.add(file.name());
                String reason = e instanceof SQLException query ? DuckDb.firstLine(query) : e.getMessage();
                fail(new IOException(
                        "%s is damaged (%s)".formatted(log.site().store().address(Keys.published(file)), reason), e));
            }
            return null;
        }
    }
}
