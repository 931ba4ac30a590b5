package io.clpulse.benchmarks.year;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Writes an archive again as release 0.1.0 leaves one after its compaction: only that release's tables and columns, a
 * file for each table and day, and its manifests. The empty tables come from the fixture that the release wrote.
 */
final class ReleasedArchive {
    private static final Path FIXTURE = Path.of("cli/src/test/resources/io/clpulse/cli/compatibility/0.1.0.tar.gz");
    private static final Sql COLUMNS = Sql.load(ReleasedArchive.class, "released-columns.sql");
    private static final Sql MERGE = Sql.load(ReleasedArchive.class, "released-merge.sql");
    private static final Sql LEDGER = Sql.load(ReleasedArchive.class, "released-ledger.sql");

    private final Path source;
    private final Path target;

    private ReleasedArchive(Path source, Path target) {
        this.source = source;
        this.target = target;
    }

    /** The source has had no upkeep, so each of its files is of one day. */
    static void write(Path source, Path target) throws IOException, InterruptedException {
        ReleasedArchive archive = new ReleasedArchive(source, target);
        archive.unpackEmptyTables();
        Path generation = Files.createDirectories(target.resolve("_manifests/0/live"));
        Files.createFile(generation.resolveSibling("fence"));
        Files.createDirectory(target.resolve("_staging"));
        try {
            Files.write(generation.resolve("checkpoint"), archive.copyTables());
        } catch (SQLException e) {
            throw new IOException("cannot write " + target + " as release 0.1.0 would", e);
        }
        try (Database database = Database.open(source)) {
            Files.write(generation.resolve("ledger"), database.list(LEDGER, row -> String.valueOf(row.get("line"))));
        }
    }

    private void unpackEmptyTables() throws IOException, InterruptedException {
        Files.createDirectories(target);
        List<String> command = new ArrayList<>(List.of("tar", "-xf", FIXTURE.toString(), "-C", target.toString()));
        command.addAll(List.of("--strip-components=2", "--wildcards", "*/empty-*", "*/_format", "*/views.sql"));
        if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
            throw new IOException("cannot unpack " + FIXTURE);
        }
    }

    /** Returns the lines of the checkpoint. */
    private List<String> copyTables() throws IOException, SQLException {
        List<String> lines = new ArrayList<>();
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            for (List<DataFile> table : CommitLog.open(ArchiveSite.of(source)).files().stream()
                    .filter(file -> Files.exists(target.resolve(file.table())))
                    .collect(groupingBy(DataFile::table))
                    .values()) {
                String columns = releasedColumns(statement, table.get(0).table());
                for (List<DataFile> day :
                        table.stream().collect(groupingBy(DataFile::date)).values()) {
                    lines.add(merge(statement, columns, day));
                }
            }
        }
        lines.add("end");
        return lines;
    }

    private String releasedColumns(Statement statement, String table) throws SQLException {
        Path empty = target.resolve(table).resolve("date=1970-01-01/*");
        try (ResultSet columns = statement.executeQuery(COLUMNS.text().formatted(literals(Stream.of(empty))))) {
            columns.next();
            return columns.getString(1);
        }
    }

    private String merge(Statement statement, String columns, List<DataFile> day) throws IOException, SQLException {
        DataFile first = day.get(0);
        String name = "0-" + UUID.randomUUID().toString().replace("-", "") + "_0";
        Path file = Files.createDirectories(target.resolve(first.table()).resolve("date=" + first.date()))
                .resolve(name + ".parquet");
        long rows = statement.executeLargeUpdate(MERGE.text()
                .formatted(
                        columns,
                        literals(day.stream().map(part -> source.resolve(Keys.published(part)))),
                        literals(Stream.of(file))));
        return "add %s %s %s %s %s".formatted(first.table(), first.date(), name, rows, Files.size(file));
    }

    private static String literals(Stream<Path> paths) {
        return paths.map(path -> "'" + path.toString().replace("'", "''") + "'").collect(joining(", "));
    }
}
