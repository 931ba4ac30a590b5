package io.clpulse.server.notify;

import static java.util.stream.Collectors.groupingBy;

import io.clpulse.processors.notify.AlertSource;
import io.clpulse.query.archive.AlertKinship;
import io.clpulse.query.history.AlertRows;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The archive's alerts, as the notifier reads them. It queries the archive only once they have changed or a mute has ended. */
final class ArchivedAlerts implements AlertSource {
    private static final Sql VERSIONS = Sql.load(ArchivedAlerts.class, "versions.sql");
    private static final Sql CONTENTS = Sql.load(ArchivedAlerts.class, "contents.sql");
    private static final Sql OUTSTANDING = Sql.load(ArchivedAlerts.class, "outstanding.sql");
    private static final int TESTS_SENT = 100;

    private final Archive archive;
    private final Database database;

    /** Of the alerts that are open, which some receivers are told again every minute. */
    private final Map<VersionName, Content> openContents = new HashMap<>();

    private List<Version> versions = List.of();
    private Set<String> filesSeen = Set.of();
    private Instant firstMuteEnd = Instant.MAX;

    private record VersionName(String alertId, int version) {}

    private record Kin(String group, @Nullable String test) {}

    ArchivedAlerts(Archive archive, Database database) {
        this.archive = archive;
        this.database = database;
    }

    @Override
    public synchronized List<Version> versions() {
        Set<String> files = archive.alertFiles();
        if (!files.equals(filesSeen) || !Instant.now().isBefore(firstMuteEnd)) {
            List<Version> read = new ArrayList<>();
            List<Instant> muteEnds = new ArrayList<>(List.of(Instant.MAX));
            List<Row> rows = database.list(VERSIONS, row -> row);
            // Read second, so that it knows each of those alerts.
            Map<String, Kin> kin = new HashMap<>();
            AlertKinship.in(database)
                    .groups()
                    .forEach(group -> group.forEach(alert ->
                            kin.put(alert.alertId(), new Kin(group.get(0).alertId(), alert.test()))));
            rows.forEach(row -> {
                read.add(version(row, Objects.requireNonNull(kin.get(row.text("alert_id")))));
                Optional.ofNullable(row.instantOrNull("muted_until")).ifPresent(muteEnds::add);
            });
            versions = List.copyOf(read);
            firstMuteEnd = Collections.min(muteEnds);
            filesSeen = files;
            openContents.clear();
        }
        return versions;
    }

    @Override
    public synchronized List<Content> contents(List<Version> wanted) {
        Map<VersionName, Content> found = new HashMap<>(openContents);
        read(wanted.stream()
                        .filter(version -> !found.containsKey(nameOf(version)))
                        .toList())
                .forEach(content -> found.put(
                        new VersionName(
                                content.alert().getAlertId(), content.alert().getVersion()),
                        content));
        List<Content> contents = new ArrayList<>();
        for (Version version : wanted) {
            Content content = found.get(nameOf(version));
            if (content != null) {
                contents.add(content);
                if (version.latest() && version.open()) {
                    openContents.put(nameOf(version), content);
                }
            }
        }
        return contents;
    }

    @Override
    public List<Outstanding> outstanding(Version version) {
        return database.list(
                OUTSTANDING,
                row -> new Outstanding(new Lane(row.text("suite"), row.text("device")), row.flag("running")),
                version.alertId());
    }

    private List<Content> read(List<Version> wanted) {
        if (wanted.isEmpty()) {
            return List.of();
        }
        List<String> ids = wanted.stream().map(Version::alertId).toList();
        List<Integer> numbers = wanted.stream().map(Version::version).toList();
        return database.list(CONTENTS, row -> row, ids, numbers, TESTS_SENT).stream()
                .collect(groupingBy(row -> row.number("place")))
                .values()
                .stream()
                .map(rows -> new Content(alert(rows), rows.get(0).instant("time")))
                .toList();
    }

    private static VersionName nameOf(Version version) {
        return new VersionName(version.alertId(), version.version());
    }

    private static Version version(Row row, Kin kin) {
        return new Version(
                row.text("alert_id"),
                (int) row.number("version"),
                Names.parse(AlertKind.class, row.text("kind")),
                new Lane(row.text("suite"), row.text("device")),
                kin.group(),
                kin.test(),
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
