package io.clpulse.server.notify;

import static java.util.stream.Collectors.groupingBy;

import io.clpulse.processors.notify.AlertSource;
import io.clpulse.query.history.AlertRows;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.List;
import java.util.function.Consumer;

/** The archive's alerts, as the notifier reads them. */
final class ArchivedAlerts implements AlertSource {
    private static final Sql VERSIONS = Sql.load(ArchivedAlerts.class, "versions.sql");
    private static final Sql CONTENTS = Sql.load(ArchivedAlerts.class, "contents.sql");
    private static final int TESTS_SENT = 100;

    private final Database database;

    ArchivedAlerts(Database database) {
        this.database = database;
    }

    @Override
    public void forEachVersion(Consumer<Version> action) {
        database.forEach(VERSIONS, row -> action.accept(version(row)));
    }

    @Override
    public List<Content> contents(List<Version> versions) {
        List<String> ids = versions.stream().map(Version::alertId).toList();
        List<Integer> numbers = versions.stream().map(Version::version).toList();
        return database.list(CONTENTS, row -> row, ids, numbers, TESTS_SENT).stream()
                .collect(groupingBy(row -> row.number("place")))
                .values()
                .stream()
                .map(rows -> new Content(alert(rows), rows.get(0).instant("time")))
                .toList();
    }

    private static Version version(Row row) {
        return new Version(
                row.text("alert_id"),
                (int) row.number("version"),
                Names.parse(AlertKind.class, row.text("kind")),
                new Lane(row.text("suite"), row.text("device")),
                row.flag("open"),
                (int) row.number("test_count"),
                row.flag("latest"),
                row.flag("is_over"),
                row.flag("silenced"));
    }

    private static Alert alert(List<Row> rows) {
        Alert alert = AlertRows.withoutTests(rows.get(0));
        rows.stream().limit(alert.getTestCount()).map(AlertRows::test).forEach(alert.getTests()::add);
        return alert;
    }
}
