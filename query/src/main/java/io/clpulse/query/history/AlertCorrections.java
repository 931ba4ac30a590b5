package io.clpulse.query.history;

import io.clpulse.processors.history.HistoryStore.Place;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The difference between a lane's stored alerts and those that a replay arrives at, as versions to add. */
final class AlertCorrections {
    private static final Sql STOOD = Sql.load(AlertCorrections.class, "alerts-before.sql");

    private final Database database;
    private final Lane lane;

    /** Each alert's last version, with all its tests in one record. */
    private final Map<String, Judgement> wanted = new TreeMap<>();

    /** Counts a version of which only a part is stored. */
    private final Map<String, Integer> highestVersions = new HashMap<>();

    AlertCorrections(Database database, Lane lane) {
        this.database = database;
        this.lane = lane;
    }

    void startAt(Place place) {
        wanted.putAll(before(place));
    }

    /** Takes the replay's next part of an alert. */
    void add(Judgement judgement) {
        Alert part = alertOf(judgement);
        Judgement first = wanted.get(part.getAlertId());
        if (first == null || part.getPart() == 0) {
            wanted.put(part.getAlertId(), Judgement.newBuilder(judgement).build());
        } else {
            alertOf(first).getTests().addAll(part.getTests());
        }
    }

    /** They lie just before the replay's end, so a lane that is loaded from there on has them. */
    List<Judgement> nextVersions(Place end) {
        Map<String, Judgement> stored = before(new Place(end.topicId(), end.partition(), Long.MAX_VALUE));
        List<Judgement> next = new ArrayList<>();
        wanted.forEach((id, judgement) -> {
            Judgement present = stored.remove(id);
            if (present == null || !contentOf(present).equals(contentOf(judgement))) {
                next.add(judgement);
            }
        });
        for (Judgement judgement : stored.values()) {
            Alert alert = alertOf(judgement);
            if (!alert.getWithdrawn()) {
                alert.setWithdrawn(true);
                alert.setState(AlertState.RESOLVED);
                judgement.setTime(Instant.now());
                next.add(judgement);
            }
        }
        for (Judgement judgement : next) {
            Alert alert = alertOf(judgement);
            alert.setVersion(highestVersions.getOrDefault(alert.getAlertId(), 0) + 1);
            judgement.setSummaryTopicId(end.topicId());
            judgement.setSummaryPartition(end.partition());
            judgement.setSummaryOffset(end.offset() - 1);
        }
        return next;
    }

    private Map<String, Judgement> before(Place place) {
        Map<String, Judgement> alerts = new TreeMap<>();
        database.forEach(
                STOOD,
                row -> {
                    highestVersions.put(row.text("alert_id"), (int) row.number("highest_version"));
                    Alert alert = alertOf(alerts.computeIfAbsent(row.text("alert_id"), id -> withoutTests(row)));
                    if (alert.getTestCount() > 0) {
                        alert.getTests().add(AlertRows.test(row));
                    }
                },
                lane.suite(),
                lane.device(),
                place.topicId(),
                place.partition(),
                place.offset());
        return alerts;
    }

    private static Judgement withoutTests(Row row) {
        return new Judgement(
                row.text("run_id"),
                row.number("run_version"),
                row.text("summary_topic_id"),
                (int) row.number("summary_partition"),
                row.number("summary_offset"),
                row.instant("time"),
                AlertRows.withoutTests(row));
    }

    private static List<Object> contentOf(Judgement judgement) {
        Alert alert = alertOf(judgement);
        return List.of(
                judgement.getRunId(),
                Set.copyOf(alert.getTests()),
                Alert.newBuilder(alert).setVersion(0).setTests(List.of()).build());
    }

    private static Alert alertOf(Judgement judgement) {
        return (Alert) judgement.getPayload();
    }
}
