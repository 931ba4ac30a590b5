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
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The files of some tables as of one commit. It comes from the manifests, never from listing a folder. */
record Snapshot(Folder folder, Map<String, List<Path>> files) {
    static Snapshot take(CommitLog log, Set<String> tables, Instant now) {
        Staging staging = new Staging(log);
        Map<String, List<Path>> files = new LinkedHashMap<>();
        tables.forEach(table -> files.put(table, new ArrayList<>()));
        for (DataFile file : log.refresh().files()) {
            List<Path> paths = files.get(file.table());
            if (paths == null) {
                continue;
            }
            Optional<Path> path = staging.locate(file, now).or(() -> staging.locate(file, now));
            if (path.isPresent()) {
                paths.add(path.get());
            } else if (log.refresh().holdsAll(List.of(file))) {
                throw new EnvironmentException("%s is missing from the archive; restore it from a copy"
                        .formatted(log.folder().published(file)));
            } else {
                return take(log, tables, now);
            }
        }
        return new Snapshot(log.folder(), files);
    }

    /** The views are temporary, so each connection has its own. */
    void createViews(Connection connection, Views views) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (Map.Entry<String, List<Path>> table : files.entrySet()) {
                String rows = rowsOf(Names.parse(StoredTable.class, table.getKey()), table.getValue());
                statement.execute("CREATE TEMP VIEW %s%s AS %s".formatted(Views.STORED, table.getKey(), rows));
            }
            for (String view : views.statements()) {
                statement.execute(view);
            }
        }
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
