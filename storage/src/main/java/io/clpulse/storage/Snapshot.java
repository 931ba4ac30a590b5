package io.clpulse.storage;

import static java.util.stream.Collectors.joining;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.Folder;
import io.clpulse.storage.commit.Staging;
import io.clpulse.storage.tables.StoredTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of some tables as of one commit. It comes from the manifests, never from listing a folder. */
final class Snapshot {
    private static final Sql LANE_RUNS = Sql.load(Snapshot.class, "lane-runs.sql");

    private final Selection selection;
    private final CommitLog log;
    private final Folder folder;
    private final Instant now;
    private final Map<String, List<Path>> files = new LinkedHashMap<>();

    Snapshot(Selection selection, Instant now) {
        this.selection = selection;
        this.log = selection.log();
        this.folder = log.folder();
        this.now = now;
    }

    /** The views are temporary, so each connection has its own. */
    void createViews(Connection connection, Views views) throws SQLException {
        take();
        List<String> runIds = selection.runIds();
        if (selection.suite() != null) {
            runIds = new ArrayList<>();
            create(connection, Views.neededBy(LANE_RUNS), null);
            try (PreparedStatement statement = connection.prepareStatement(LANE_RUNS.text())) {
                statement.setString(1, selection.suite());
                statement.setString(2, selection.device());
                try (ResultSet result = statement.executeQuery()) {
                    while (result.next()) {
                        runIds.add(result.getString(1));
                    }
                }
            }
        }
        create(connection, views, runIds);
    }

    private void take() {
        Staging staging = new Staging(log);
        files.clear();
        for (DataFile file : log.refresh().files()) {
            Optional<Path> path = staging.locate(file, now).or(() -> staging.locate(file, now));
            if (path.isPresent()) {
                files.computeIfAbsent(file.table(), table -> new ArrayList<>()).add(path.get());
            } else if (log.refresh().holdsAll(List.of(file))) {
                throw new EnvironmentException("%s is missing from the archive; restore it from a copy"
                        .formatted(log.folder().published(file)));
            } else {
                take();
                return;
            }
        }
    }

    private void create(Connection connection, Views views, @Nullable List<String> runIds) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String name : views.tables()) {
                StoredTable table = Names.parse(StoredTable.class, name);
                String rows = rowsOf(table, files.getOrDefault(name, List.of()));
                statement.execute("CREATE OR REPLACE TEMP VIEW %s%s AS FROM (%s) WHERE %s"
                        .formatted(Views.STORED, name, rows, filter(table, runIds)));
            }
            for (String view : views.statements()) {
                statement.execute(view);
            }
        }
    }

    private String filter(StoredTable table, @Nullable List<String> runIds) {
        String suite = selection.suite();
        String device = selection.device();
        if (table == StoredTable.ALERT_VERSIONS) {
            return suite == null || device == null
                    ? "true"
                    : "suite = %s AND device = %s".formatted(DuckDb.literal(suite), DuckDb.literal(device));
        }
        if (runIds == null || !table.columns().get(0).name().equals("run_id")) {
            return "true";
        }
        return runIds.isEmpty()
                ? "false"
                : runIds.stream().map(DuckDb::literal).collect(joining(", ", "run_id IN (", ")"));
    }

    /**
     * An archive that only an earlier release has written to lacks the newer tables and columns, which read as null. A
     * table without rows opens no file, and the planner drops the joins with it.
     */
    private String rowsOf(StoredTable table, List<Path> paths) {
        Path empty = ArchiveSkeleton.emptyFile(folder, table);
        if (!paths.isEmpty() && Files.exists(empty)) {
            return "FROM "
                    + DuckDb.scan(
                            Stream.concat(Stream.of(empty), paths.stream()).toList());
        }
        String columns = table.columns().stream()
                .map(column -> "NULL::%s AS \"%s\"".formatted(DuckDb.typeOf(column.kind()), column.name()))
                .collect(joining(", ", "SELECT ", " WHERE false"));
        return paths.isEmpty() ? columns : columns + " UNION ALL BY NAME FROM " + DuckDb.scan(paths);
    }

    /** Whether compaction or pruning has taken a file away since, so that a failed query is worth another try. */
    boolean lostAFile() {
        return files.values().stream().flatMap(List::stream).anyMatch(Files::notExists);
    }
}
