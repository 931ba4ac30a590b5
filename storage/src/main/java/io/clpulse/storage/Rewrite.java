package io.clpulse.storage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.clpulse.schemas.Names;
import io.clpulse.storage.commit.Bounds;
import io.clpulse.storage.commit.Change;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.DataFiles;
import io.clpulse.storage.commit.RunSet;
import io.clpulse.storage.parquet.Column;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Replaces some files of one table, in one commit, by files that are ordered, have bounds and have today's schema. */
final class Rewrite {
    private static final Sql COUNT = Sql.load(Rewrite.class, "count-rows.sql");
    private static final Sql LANES = Sql.load(Rewrite.class, "run-lanes.sql");
    private static final Sql OF_RUNS = Sql.load(Rewrite.class, "of-runs.sql");
    private static final Sql WRITE = Sql.load(Rewrite.class, "rewrite.sql");
    // An open run gets a version every few seconds, and only the last of them is ever shown.
    private static final Sql WITHOUT_OLD_PROGRESS = Sql.load(Rewrite.class, "without-old-progress.sql");
    private static final long LOADED_ROWS = 600_000;

    private final CommitLog log;
    private final Clock clock;
    private final Connection connection;
    private final List<DataFile> files;
    private final StoredTable table;

    /** Stages the new files. False to give up. */
    private interface Staged {
        boolean in(Change change) throws IOException, SQLException;
    }

    Rewrite(CommitLog log, Clock clock, Connection connection, List<DataFile> files) {
        this.log = log;
        this.clock = clock;
        this.connection = connection;
        this.files = files;
        this.table = Names.parse(StoredTable.class, files.get(0).table());
    }

    /** Counts what the files hold, which must be what was committed. Rows that belong to no run count under "". */
    SortedMap<String, Long> rowsByRun() throws IOException, SQLException {
        SortedMap<String, Long> rows = new TreeMap<>();
        String query = COUNT.text().formatted(Layout.isOfRuns(table) ? "run_id" : "''", scan(files));
        try (Statement statement = connection.createStatement();
                ResultSet counts = statement.executeQuery(query)) {
            while (counts.next()) {
                rows.put(counts.getString(1), counts.getLong(2));
            }
        }
        long committed = files.stream().mapToLong(DataFile::rows).sum();
        if (rows.values().stream().mapToLong(Long::longValue).sum() != committed) {
            throw new IOException("%d files of %s on %s do not hold the %d rows that were committed"
                    .formatted(files.size(), table.tableName(), lastDay(), committed));
        }
        return rows;
    }

    RunSet runs() throws IOException, SQLException {
        return RunSet.of(rowsByRun().keySet());
    }

    /** Into one file. Like all below, false when another process was first or cancelled the change. */
    boolean merge() throws IOException {
        return replace(change -> {
            SortedMap<String, Long> rows = rowsByRun();
            write(change, scan(files), pieceOf(rows.keySet(), rows), false, false);
            return true;
        });
    }

    /** Into one file without the other runs. */
    boolean keepOnly(Collection<String> runIds) throws IOException {
        return replace(change -> {
            write(
                    change,
                    scan(files),
                    pieceOf(runIds, rowsByRun()),
                    true,
                    files.get(0).bounds().byLane());
            return true;
        });
    }

    /** Into a file for each lane, or for a few small ones. False also when it was told to stop. */
    boolean shareOutByLane(BooleanSupplier stopping) throws IOException {
        return replace(change -> {
            SortedMap<String, Long> rows = rowsByRun();
            List<Piece> pieces = Piece.cut(
                    rows.keySet().stream()
                            .collect(groupingBy(lanesOf(rows), TreeMap::new, toList()))
                            .values(),
                    rows);
            for (List<Piece> load : loads(pieces)) {
                if (stopping.getAsBoolean()) {
                    return false;
                }
                String source = load(load);
                for (Piece piece : load) {
                    write(change, source, piece, true, true);
                }
                execute("DROP TABLE IF EXISTS loaded", null);
            }
            return true;
        });
    }

    private boolean replace(Staged staged) throws IOException {
        if (!log.refresh().holdsAll(files)) {
            return false;
        }
        try (Change change = new Change(log, clock.instant())) {
            try {
                change.remove(files);
                return staged.in(change) && change.commit();
            } catch (SQLException e) {
                if (log.refresh().holdsAll(files) && !change.isAbandoned()) {
                    throw new IOException(DuckDb.firstLine(e), e);
                }
            } catch (NoSuchFileException e) {
                if (!change.isAbandoned()) {
                    throw e;
                }
            }
            return false;
        }
    }

    /** Only speed depends on this: a run that is relabelled later, or has no summary yet, is found by the bounds. */
    private Function<String, String> lanesOf(Map<String, Long> rowsByRun) throws SQLException {
        Map<String, String> lanes = new HashMap<>();
        while (true) {
            Snapshot snapshot = ArchivePart.everything(log).snapshot(clock.instant());
            try {
                snapshot.createViews(connection, Views.neededBy(LANES));
                try (PreparedStatement statement = connection.prepareStatement(LANES.text())) {
                    statement.setObject(1, Cells.toDriver(connection, rowsByRun.keySet()));
                    try (ResultSet runs = statement.executeQuery()) {
                        while (runs.next()) {
                            lanes.put(runs.getString(1), runs.getString(2));
                        }
                    }
                }
                return runId -> lanes.getOrDefault(runId, "");
            } catch (SQLException e) {
                if (!snapshot.lostAFile()) {
                    throw e;
                }
            }
        }
    }

    /** As many pieces as fit in memory are taken from one pass over the files. */
    private static List<List<Piece>> loads(List<Piece> pieces) {
        List<List<Piece>> loads = new ArrayList<>();
        long rows = 0;
        for (Piece piece : pieces) {
            if (loads.isEmpty() || rows + piece.rows() > LOADED_ROWS) {
                loads.add(new ArrayList<>());
                rows = 0;
            }
            loads.get(loads.size() - 1).add(piece);
            rows += piece.rows();
        }
        return loads;
    }

    /** Returns where to read the pieces from. */
    private String load(List<Piece> pieces) throws IOException, SQLException {
        List<String> runIds =
                pieces.stream().flatMap(piece -> piece.runIds().stream()).toList();
        String scan = scan(RunSet.of(runIds).filesAmong(files));
        if (pieces.size() == 1) {
            return scan;
        }
        execute("CREATE OR REPLACE TEMP TABLE loaded AS FROM " + OF_RUNS.text().formatted(scan), runIds);
        return "loaded";
    }

    private void write(Change change, String source, Piece piece, boolean narrowed, boolean byLane)
            throws IOException, SQLException {
        boolean holdsProgress = table == StoredTable.RUN_VERSIONS;
        String selected = narrowed ? OF_RUNS.text().formatted(source) : source;
        Path output = change.stage(table.tableName(), lastDay());
        // Version 2 stores stamps as differences, but doubles in an encoding that Spark cannot read.
        boolean hasDoubles = table.columns().stream().anyMatch(column -> column.kind() == Column.Kind.DOUBLE);
        long rows = execute(
                WRITE.text()
                        .formatted(
                                holdsProgress ? WITHOUT_OLD_PROGRESS.text().formatted(selected) : selected,
                                table.columns().get(0).name(),
                                table == StoredTable.ALERT_VERSIONS ? "suite, device, alert_id, version" : "1, 2, 3",
                                DuckDb.literal(output.toString()),
                                hasDoubles ? "v1" : "v2"),
                narrowed ? piece.runIds() : null);
        if (rows != piece.rows() && !holdsProgress) {
            throw new IOException(
                    "%d rows of %s were rewritten in place of %d".formatted(rows, table.tableName(), piece.rows()));
        }
        int columns = files.stream()
                .mapToInt(file -> file.bounds().columns())
                .reduce(table.columns().size(), Math::max);
        change.add(
                output, rows, new Bounds(columns, Layout.isOfRuns(table) ? RunSet.of(piece.runIds()) : null, byLane));
    }

    private long execute(String sql, @Nullable List<String> runIds) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            if (runIds != null) {
                statement.setObject(1, Cells.toDriver(connection, runIds));
            }
            return statement.executeLargeUpdate();
        }
    }

    private static Piece pieceOf(Collection<String> runIds, Map<String, Long> rowsByRun) {
        return new Piece(
                List.copyOf(runIds),
                runIds.stream().mapToLong(id -> rowsByRun.getOrDefault(id, 0L)).sum());
    }

    private String scan(List<DataFile> inputs) throws IOException {
        return TableScan.withEveryColumn(table, new DataFiles(log, clock.instant()).fetch(inputs));
    }

    private LocalDate lastDay() {
        return files.stream().map(DataFile::date).max(Comparator.naturalOrder()).orElseThrow();
    }
}
