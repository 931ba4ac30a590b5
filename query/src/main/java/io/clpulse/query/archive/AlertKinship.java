package io.clpulse.query.archive;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.clpulse.processors.history.AlertCauses;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which alerts, of any lanes, have one cause. They are of one kind, and began at one revision with the same
 * message or the same first test. Where devices skip revisions, the same message and test will do if the ranges
 * overlap, and for a flake at any time.
 */
public final class AlertKinship {
    private static final Sql TRAITS = Sql.load(AlertKinship.class, "alert-traits.sql");

    private final List<Traits> alerts;
    /** For each alert, the place of an earlier one of its group, or its own. */
    private final int[] earlier;

    /**
     * One alert.
     *
     * @param state null once it is withdrawn
     * @param test its first by name, when it opened
     * @param onset its first bad run's revision, else that run's suite and position
     * @param from the position after its last good run, where {@code to} is that of its first bad one
     */
    public record Traits(
            String alertId,
            AlertKind kind,
            StoredAlert.@Nullable State state,
            Lane lane,
            @Nullable String cause,
            @Nullable String test,
            @Nullable String onset,
            @Nullable Long from,
            @Nullable Long to) {}

    /** The oldest comes first. */
    AlertKinship(List<Traits> alerts) {
        this.alerts = alerts;
        this.earlier = IntStream.range(0, alerts.size()).toArray();
        Map<List<@Nullable Object>, Integer> firstWithKey = new HashMap<>();
        Map<List<@Nullable Object>, List<Integer>> ranged = new HashMap<>();
        for (int at = 0; at < alerts.size(); at++) {
            Traits alert = alerts.get(at);
            for (List<@Nullable Object> key : keys(alert)) {
                Integer first = firstWithKey.putIfAbsent(key, at);
                join(first == null ? at : first, at);
            }
            if (alert.from() != null && alert.to() != null && alert.test() != null) {
                ranged.computeIfAbsent(symptom(alert), key -> new ArrayList<>()).add(at);
            }
        }
        ranged.values().forEach(this::joinOverlapping);
    }

    public static AlertKinship in(Database database) {
        return new AlertKinship(database.list(TRAITS, AlertKinship::traits));
    }

    /** Each group with its oldest alert first, and the groups in that order. */
    public List<List<Traits>> groups() {
        return List.copyOf(IntStream.range(0, alerts.size())
                .boxed()
                .collect(groupingBy(this::oldest, TreeMap::new, mapping(alerts::get, toList())))
                .values());
    }

    private static List<List<@Nullable Object>> keys(Traits alert) {
        List<List<@Nullable Object>> keys = new ArrayList<>();
        if (alert.onset() != null) {
            String suite =
                    AlertCauses.isTelling(alert.cause()) ? null : alert.lane().suite();
            keys.add(Arrays.asList("cause", alert.kind(), alert.onset(), suite, alert.cause()));
            if (alert.test() != null) {
                keys.add(Arrays.asList("test", alert.kind(), alert.onset(), alert.test()));
            }
        }
        if (alert.kind() == AlertKind.NEW_FLAKE) {
            keys.add(symptom(alert));
        }
        return keys;
    }

    private static List<@Nullable Object> symptom(Traits alert) {
        return Arrays.asList(alert.kind(), alert.lane().suite(), alert.cause(), alert.test());
    }

    /** All of a group have one position in common, so a long range cannot tie two breaks together. */
    private void joinOverlapping(List<Integer> alike) {
        alike.sort(comparing(at -> requireNonNull(alerts.get(at).to())));
        int first = alike.get(0);
        for (int at : alike) {
            first = requireNonNull(alerts.get(at).from())
                            <= requireNonNull(alerts.get(first).to())
                    ? first
                    : at;
            join(first, at);
        }
    }

    private void join(int one, int other) {
        int first = oldest(one);
        int second = oldest(other);
        earlier[Math.max(first, second)] = Math.min(first, second);
    }

    private int oldest(int alert) {
        int at = alert;
        while (earlier[at] != at) {
            earlier[at] = earlier[earlier[at]];
            at = earlier[at];
        }
        return at;
    }

    private static Traits traits(Row row) {
        Long position = row.numberOrNull("first_bad_position");
        Long lastGood = row.numberOrNull("last_good_position");
        String revision = row.textOrNull("first_bad_revision");
        return new Traits(
                row.text("alert_id"),
                Names.parse(AlertKind.class, row.text("kind")),
                row.get("state") == null ? null : Names.parse(StoredAlert.State.class, row.text("state")),
                new Lane(row.text("suite"), row.text("device")),
                row.textOrNull("cause"),
                row.textOrNull("test"),
                revision != null || position == null ? revision : row.text("suite") + '\n' + position,
                lastGood == null ? null : lastGood + 1,
                position);
    }
}
