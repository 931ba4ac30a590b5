package io.clpulse.benchmarks.query;

import io.clpulse.benchmarks.archive.Workload;
import io.clpulse.cli.process.Logging;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Event;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.PartitionWriter;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;

/** Per-kernel medians through the views against plain DuckDB on the same files. Arguments: {@code [EVENTS]}. */
public final class Main {
    private static final long DEFAULT_EVENTS = 50_210_000;
    private static final int ROUNDS = 5;
    private static final String THROUGH_VIEWS =
            "SELECT kernel, median(device_ns) FROM launches GROUP BY ALL ORDER BY ALL";
    private static final String PLAIN =
            "SELECT kernel, median(end_ns - start_ns) FROM read_parquet(?) GROUP BY ALL ORDER BY ALL";

    private Main() {}

    private record Timed<T>(T answer, double seconds) {
        static <T> Timed<T> of(Callable<T> work) throws Exception {
            long startNs = System.nanoTime();
            return new Timed<>(work.call(), (System.nanoTime() - startNs) / 1e9);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Logging.silence();
        Path data = Files.createTempDirectory("clpulse-benchmark");
        try {
            Path directory = data.resolve("archive");
            fill(
                    Archive.open(directory),
                    new Workload(arguments.length > 0 ? Long.parseLong(arguments[0]) : DEFAULT_EVENTS));
            compare(directory);
            timeCommand(data);
        } finally {
            PathUtils.deleteDirectory(data);
        }
    }

    private static void fill(Archive archive, Workload workload) {
        Codec<Event> codec = Codec.events();
        try (PartitionWriter writer = archive.writer(Topic.EVENTS, "benchmark", 0)) {
            workload.generate(event -> {
                writer.append(writer.nextOffset(), codec.encode(event));
                if (writer.isFull()) {
                    writer.commit();
                }
            });
            writer.commit();
        }
        archive.compact();
    }

    private static void compare(Path directory) throws Exception {
        List<Double> ours = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            Timed<List<String>> views = Timed.of(() -> throughViews(directory, THROUGH_VIEWS));
            Timed<List<String>> plain = Timed.of(() -> plain(directory));
            if (!views.answer.equals(plain.answer)) {
                throw new IllegalStateException("the answers differ");
            }
            ours.add(views.seconds);
            theirs.add(plain.seconds);
        }
        System.out.printf(
                "medians per kernel over %s launches: views %.2f s, plain DuckDB %.2f s, ratio %.2f%n",
                throughViews(directory, "SELECT format('{:,}', count(*)) FROM launches")
                        .get(0)
                        .replaceAll("[\\[\\]]", ""),
                median(ours),
                median(theirs),
                median(ours) / median(theirs));
    }

    private static List<String> throughViews(Path directory, String query) {
        try (Database database = Database.open(directory)) {
            return database.list(Sql.of(query), row -> row.cells().toString());
        }
    }

    private static List<String> plain(Path directory) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement query = duckDb.prepareStatement(PLAIN)) {
            query.setString(1, directory + "/launches/*/*.parquet");
            try (ResultSet result = query.executeQuery()) {
                while (result.next()) {
                    rows.add("[" + result.getString(1) + ", " + result.getDouble(2) + "]");
                }
            }
        }
        return rows;
    }

    private static void timeCommand(Path data) throws Exception {
        String query = "SELECT status, count(*) FROM verdicts GROUP BY ALL";
        List<Double> seconds = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            Timed<Integer> command =
                    Timed.of(() -> new ProcessBuilder("./clpulse", "sql", "--data", data.toString(), query)
                            .inheritIO()
                            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .waitFor());
            if (command.answer != 0) {
                throw new IOException("clpulse sql failed");
            }
            seconds.add(command.seconds);
        }
        System.out.printf("clpulse sql '%s': %.2f s%n", query, median(seconds));
    }

    private static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
