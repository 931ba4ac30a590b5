package io.clpulse.storage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.DataFiles;
import io.clpulse.storage.commit.RunSet;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The files that can hold a selection's rows, as of one commit. They come from the manifests, never from listing a
 * folder, and no other file is touched.
 */
final class Snapshot {
    private static final Sql LANE_CANDIDATES = Sql.load(Snapshot.class, "lane-candidates.sql");
    private static final Sql LANE_RUNS = Sql.load(Snapshot.class, "lane-runs.sql");
    private static final Views CANDIDATE_VIEWS = Views.neededBy(LANE_CANDIDATES);
    private static final Views LANE_VIEWS = Views.neededBy(LANE_RUNS);

    private final ArchivePart selection;
    private final CommitLog log;
    private final Instant now;
    private final List<Path> read = new ArrayList<>();
    private Map<String, List<DataFile>> files = Map.of();

    /** What a query reads of one table. */
    private record Source(StoredTable table, List<DataFile> files, String filter) {
        String scan(List<Path> paths) {
            int columns = table.columns().size();
            boolean oneSchema = files.stream().allMatch(file -> file.bounds().columns() == columns);
            return oneSchema && !paths.isEmpty()
                    ? TableScan.ofOneSchema(paths)
                    : TableScan.withEveryColumn(table, paths);
        }
    }

    Snapshot(ArchivePart selection, Instant now) {
        this.selection = selection;
        this.log = selection.log();
        this.now = now;
    }

    /** The views are temporary, so each connection has its own. */
    void createViews(Connection connection, Views views) throws SQLException {
        List<DataFile> chosen = selection.files();
        files = (chosen == null ? log.refresh().files() : chosen).stream().collect(groupingBy(DataFile::table));
        List<String> lane = selection.lane();
        boolean needsLane = views.tables().stream().map(Snapshot::table).anyMatch(Layout::isOfRuns);
        create(connection, views, lane != null && needsLane ? runsOf(lane, connection) : selection.runIds());
    }

    /** Whether compaction or pruning has taken a file away since, so that a failed query is worth another try. */
    boolean lostAFile() {
        boolean lost = read.stream().anyMatch(Files::notExists);
        List<DataFile> chosen = selection.files();
        if (lost && chosen != null && !log.refresh().holdsAll(chosen)) {
            throw new Edition.Outdated();
        }
        return lost;
    }

    /** Three columns tell which runs were ever in the lane, so the latest versions are picked among those alone. */
    private List<String> runsOf(List<String> lane, Connection connection) throws SQLException {
        List<DataFile> sources = LANE_VIEWS.tables().stream()
                .flatMap(name -> filesOf(name).stream())
                .toList();
        List<String> runIds = selection.laneRuns().get(lane, sources);
        if (runIds == null) {
            create(connection, CANDIDATE_VIEWS, null);
            create(connection, LANE_VIEWS, ask(connection, LANE_CANDIDATES, lane));
            runIds = ask(connection, LANE_RUNS, lane);
            selection.laneRuns().put(lane, sources, runIds);
        }
        return runIds;
    }

    private static List<String> ask(Connection connection, Sql sql, List<String> lane) throws SQLException {
        List<String> runIds = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
            statement.setString(1, lane.get(0));
            statement.setString(2, lane.get(1));
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    runIds.add(result.getString(1));
                }
            }
        }
        return runIds;
    }

    private void create(Connection connection, Views views, @Nullable List<String> runIds) throws SQLException {
        RunSet runs = runIds == null ? null : RunSet.of(runIds);
        List<String> lane = selection.lane();
        List<Source> sources = new ArrayList<>();
        for (String name : views.tables()) {
            StoredTable table = table(name);
            List<DataFile> needed = filesOf(name);
            String filter = "true";
            if (runIds != null && runs != null && Layout.isOfRuns(table)) {
                needed = runIds.isEmpty() ? List.of() : runs.filesAmong(needed);
                filter = needed.isEmpty() ? "false" : isAmong(runIds);
            } else if (lane != null && table == StoredTable.ALERT_VERSIONS) {
                filter = "suite = %s AND device = %s".formatted(text(lane.get(0)), text(lane.get(1)));
            }
            sources.add(new Source(table, needed, filter));
        }
        int first = read.size();
        read.addAll(
                fetch(sources.stream().flatMap(source -> source.files.stream()).toList()));
        try (Statement statement = connection.createStatement()) {
            for (Source source : sources) {
                String scan = source.scan(read.subList(first, first + source.files.size()));
                first += source.files.size();
                statement.execute(Views.creation(
                        Views.STORED + source.table.tableName(), "FROM %s WHERE %s".formatted(scan, source.filter)));
            }
            for (String view : views.statements()) {
                statement.execute(view);
            }
        }
    }

    private static String isAmong(List<String> runIds) {
        return runIds.stream().map(Snapshot::text).collect(joining(", ", "run_id IN (", ")"));
    }

    /** A literal ends at a zero byte. */
    private static String text(String value) {
        return DuckDb.literal(value).replace("\0", "' || chr(0) || '");
    }

    /** A file that was replaced a moment ago fails the query, which then starts again. */
    private List<Path> fetch(List<DataFile> needed) {
        log.site()
                .local()
                .requireRoomFor(needed.stream().mapToLong(DataFile::bytes).sum());
        try {
            return new DataFiles(log, now).fetch(needed);
        } catch (NoSuchFileException e) {
            throw new EnvironmentException(
                    "%s is missing from the archive; restore it from a copy".formatted(e.getMessage()), e);
        } catch (IOException e) {
            throw log.site().readFailure(e);
        }
    }

    private List<DataFile> filesOf(String table) {
        return files.getOrDefault(table, List.of());
    }

    private static StoredTable table(String name) {
        return Names.parse(StoredTable.class, name);
    }
}
