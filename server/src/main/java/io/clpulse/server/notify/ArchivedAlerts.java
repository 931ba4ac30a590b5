package io.clpulse.server.notify;

import static java.util.stream.Collectors.groupingBy;

import io.clpulse.processors.notify.AlertSource;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.RunReference;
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
        Row row = rows.get(0);
        int testCount = (int) row.number("test_count");
        Alert alert = new Alert();
        alert.setAlertId(row.text("alert_id"));
        alert.setVersion((int) row.number("version"));
        alert.setKind(Names.parse(AlertKind.class, row.text("kind")));
        alert.setState(Names.parse(AlertState.class, row.text("state")));
        alert.setSuite(row.text("suite"));
        alert.setDevice(row.text("device"));
        alert.setTitle(row.text("title"));
        alert.setDetail(row.textOrNull("detail"));
        alert.setLastGood(row.get("last_good_run_id") == null ? null : run(row, "last_good"));
        alert.setFirstBad(run(row, "first_bad"));
        alert.setRaised(run(row, "raised"));
        alert.setRaisedAt(row.instant("raised_at"));
        alert.setChanges(row.list("changes").stream().map(String.class::cast).toList());
        alert.setTestCount(testCount);
        alert.setTests(rows.stream().limit(testCount).map(ArchivedAlerts::test).toList());
        return alert;
    }

    private static RunReference run(Row row, String prefix) {
        return new RunReference(
                row.text(prefix + "_run_id"),
                row.numberOrNull(prefix + "_position"),
                row.textOrNull(prefix + "_revision"));
    }

    private static AffectedTest test(Row row) {
        return new AffectedTest(
                row.textOrNull("test"),
                row.textOrNull("subtest"),
                row.textOrNull("series"),
                row.realOrNull("before"),
                row.realOrNull("after"),
                row.flag("recovered"));
    }
}
