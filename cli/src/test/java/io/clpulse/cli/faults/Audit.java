package io.clpulse.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.storage.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Holds an archive against the ledger. It reads the Parquet files as any outsider would, so it does not rest on the
 * manifests that it checks. The rules are in audit.sql.
 */
final class Audit implements AutoCloseable {
    private static final List<String> VIEWS = List.of(
            "events",
            "launches",
            "verdicts",
            "runs",
            "test_summaries",
            "timing_summaries",
            "judgements",
            "alerts",
            "rejects",
            "gaps");

    private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

    /** Copies the archive's rows. Notifications are empty where no receiver is set up. */
    Audit(Path archive, GroundTruth ledger, Optional<List<Webhook.Notification>> notifications)
            throws SQLException, IOException {
        try {
            execute(Sql.load(Audit.class, "audit-tables.sql").text());
            insert("accepted", ledger.runs(), run -> List.of(run.id(), run.acceptedSeq(), run.finished()));
            insert("junk", ledger.junk(), junk -> List.of(junk.topic(), junk.partition(), junk.offset()));
            insert(
                    "notified",
                    notifications.orElse(List.of()),
                    sent -> List.of(sent.id(), sent.alertId(), sent.type(), sent.version()));
            execute("SET VARIABLE has_receiver = " + notifications.isPresent());
            execute("SET VARIABLE clpulse_archive = '" + archive + "'");
            execute(Files.readString(archive.resolve("views.sql")));
            for (String view : VIEWS) {
                execute("CREATE TABLE held.%s AS FROM %<s".formatted(view));
            }
            execute("USE held");
        } catch (SQLException | IOException e) {
            connection.close();
            throw e;
        }
    }

    /** Waits for the pipeline to catch up. What is lost or doubled stays so, and fails the wait with its rule. */
    static void awaitClean(
            Callable<Path> archive,
            GroundTruth ledger,
            Supplier<Optional<List<Webhook.Notification>>> notifications,
            List<String> openRuns) {
        // A file that a compaction takes away in mid-read fails the query.
        Waits.patiently("the archive is right")
                .pollInterval(Duration.ofSeconds(1))
                .ignoreExceptionsInstanceOf(SQLException.class)
                .untilAsserted(() -> {
                    try (Audit audit = new Audit(archive.call(), ledger, notifications.get())) {
                        assertThat(audit.violations().stream()
                                        .filter(violation -> openRuns.stream().noneMatch(violation::contains)))
                                .isEmpty();
                    }
                });
    }

    /** Each as "rule: where". */
    List<String> violations() throws SQLException {
        return lines(Sql.load(Audit.class, "audit.sql").text());
    }

    /** The violations that there would be after this change to the copied rows. */
    List<String> violationsAfter(String change) throws SQLException {
        execute("BEGIN; " + change);
        try {
            return violations();
        } finally {
            execute("ROLLBACK");
        }
    }

    String totals() throws SQLException {
        return lines("""
                SELECT format('{} events in {} runs ({} cut short), {} alerts, {} rejects', (SELECT count(*) FROM events),
                    count(*), count(*) FILTER (ending = 'lost'), (SELECT count(DISTINCT alert_id) FROM alerts),
                    (SELECT count(*) FROM rejects))
                FROM runs""").get(0);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private List<String> lines(String query) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                lines.add(rows.getString(1));
            }
        }
        return lines;
    }

    private void execute(String statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(statements);
        }
    }

    private <T> void insert(String table, List<T> rows, Function<T, List<?>> cells) throws SQLException {
        if (!rows.isEmpty()) {
            execute(rows.stream()
                    .map(cells)
                    .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("', '", "('", "')")))
                    .collect(Collectors.joining(", ", "INSERT INTO held." + table + " VALUES ", "")));
        }
    }
}
