package io.clpulse.storage;

import static java.util.stream.Collectors.joining;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import io.clpulse.storage.parquet.Column;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** Starts in-memory DuckDB instances, and writes the few things that SQL cannot take as parameters. */
final class DuckDb {
    private static final Sql MACROS = Sql.load(DuckDb.class, "macros.sql");

    private DuckDb() {}

    static DuckDBConnection start(Map<String, String> settings) throws SQLException {
        Path scratch = Path.of(System.getProperty("java.io.tmpdir"), "clpulse-duckdb-" + UUID.randomUUID());
        Properties properties = new Properties();
        properties.setProperty("autoinstall_known_extensions", "false");
        properties.setProperty("autoload_known_extensions", "false");
        properties.setProperty("custom_extension_repository", scratch.toString());
        properties.setProperty("temp_directory", scratch.toString());
        // Without its threads, the allocator gives memory back only when the next query asks for some.
        properties.setProperty("allocator_background_threads", "true");
        properties.putAll(settings);
        DuckDBConnection connection;
        try {
            connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", properties);
        } catch (LinkageError e) {
            throw new EnvironmentException(
                    "cannot load DuckDB's native library: %s. It needs Linux on x86-64 or arm64, and a disk that lets programs run."
                            .formatted(Problems.reason(e)),
                    e);
        }
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL parquet_metadata_cache = true");
            statement.execute(MACROS.text());
        }
        return connection;
    }

    /** Loads the library while this thread does something else. A failure to load shows at the first query. */
    static <T> T whileLoading(Supplier<T> work) {
        FutureTask<Void> loading = new FutureTask<>(() -> {
            start(Map.of("threads", "1")).close();
            return null;
        });
        CompletableFuture<Void> ended = CompletableFuture.runAsync(loading);
        try {
            return work.get();
        } finally {
            ended.join();
        }
    }

    static void setStreaming(Connection connection, boolean streaming) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET SESSION " + DuckDBDriver.JDBC_STREAM_RESULTS + " = " + streaming);
        }
    }

    /** The driver loses the message of a streamed query that fails before its first row. */
    static boolean hidesItsCause(SQLException error) {
        return String.valueOf(error.getMessage()).endsWith("Invalid result set");
    }

    static boolean isOutOfMemory(SQLException error) {
        return firstLine(error).startsWith("Out of Memory Error");
    }

    /** After such an error an instance refuses every query. */
    static boolean isFatal(SQLException error) {
        return firstLine(error).matches("(?s)(INTERNAL|FATAL) Error.*");
    }

    static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** A path in which nothing counts as a wildcard. */
    static String pattern(Path path) {
        return path.toString().replaceAll("[*?\\[]", "[$0]");
    }

    static String scan(List<Path> files) {
        return files.stream()
                .map(DuckDb::pattern)
                .map(DuckDb::literal)
                .collect(joining(", ", "read_parquet([", "], union_by_name = true, hive_partitioning = false)"));
    }

    static String typeOf(Column.Kind kind) {
        return switch (kind) {
            case BOOLEAN -> "BOOLEAN";
            case INT -> "INTEGER";
            case LONG -> "BIGINT";
            case DOUBLE -> "DOUBLE";
            case TIMESTAMP -> "TIMESTAMPTZ";
            case TEXT -> "VARCHAR";
            case BYTES -> "BLOB";
        };
    }

    /** DuckDB's message up to where it quotes the query, on one line. */
    static String firstLine(SQLException error) {
        return String.valueOf(error.getMessage())
                .replaceFirst(
                        "(?s)^.*Attempting to execute an unsuccessful or closed pending query result\\s*Error: ", "")
                .replaceFirst("(?s)\\s*LINE \\d+:.*", "")
                // DuckDB knows only the views that the query names, so it would suggest one of its own.
                .replaceFirst("(?s)(Table with name \\S+ does not exist!).*", "$1")
                .strip()
                .replaceAll("\\s*\\R\\s*", " ");
    }
}
