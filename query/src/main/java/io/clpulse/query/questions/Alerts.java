package io.clpulse.query.questions;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.clpulse.query.questions.StoredAlert.State;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds alerts. {@link io.clpulse.storage.Archive#recordAlertAction} acknowledges and mutes them. */
public final class Alerts {
    public static final Set<State> UNRESOLVED = Set.of(State.OPEN, State.ACKNOWLEDGED, State.MUTED);

    private static final Sql ALERTS = Sql.load(Alerts.class, "alerts.sql");
    private static final Sql IDS = Sql.load(Alerts.class, "alert-ids.sql");
    private static final int TESTS_IN_A_LIST = 20;

    private final Database database;

    /**
     * A page of alerts.
     *
     * @param alerts open ones first, and the newest of each state at the top
     * @param matching all alerts that match, listed or not; 0 when the offset lies past the last
     */
    public record Answer(List<StoredAlert> alerts, long matching) {}

    public Alerts(Database database) {
        this.database = database;
    }

    /** With no kinds, those of any kind. Each comes with its first tests only. */
    public Answer in(Scope scope, Set<State> states, Set<AlertKind> kinds, int limit, int offset) {
        return query(scope, states, kinds, null, limit, offset, TESTS_IN_A_LIST);
    }

    public Optional<StoredAlert> byId(String alertId, int mostTests) {
        return query(Scope.ALL, EnumSet.allOf(State.class), Set.of(), alertId, 1, 0, mostTests).alerts().stream()
                .findAny();
    }

    /** Takes an id or the start of one. Throws an InputException unless that is one alert. */
    public StoredAlert find(String reference, int mostTests) {
        List<String> ids = database.list(IDS, row -> row.text("alert_id"), reference);
        if (ids.size() > 1 && !ids.contains(reference)) {
            throw new InputException(reference + " starts the ids of " + ids.size() + " alerts; give more of the id");
        }
        return byId(ids.size() == 1 ? ids.get(0) : reference, mostTests)
                .orElseThrow(
                        () -> new InputException("no alert has the id " + reference + "; clpulse alerts lists them"));
    }

    private Answer query(
            Scope scope,
            Set<State> states,
            Set<AlertKind> kinds,
            @Nullable String id,
            int limit,
            int offset,
            int mostTests) {
        Set<AlertKind> wanted = kinds.isEmpty() ? EnumSet.allOf(AlertKind.class) : kinds;
        List<Row> rows = database.list(
                ALERTS, row -> row, scope.suite(), scope.device(), states, wanted, id, limit, offset, mostTests);
        List<StoredAlert> alerts = rows.stream()
                .collect(groupingBy(row -> row.text("alert_id"), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(ofOneAlert -> StoredAlert.of(ofOneAlert, mostTests))
                .toList();
        return new Answer(alerts, rows.isEmpty() ? 0 : rows.get(0).number("matching"));
    }
}
