package io.clpulse.query.archive;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.query.questions.StoredAlert.State;
import io.clpulse.query.questions.StoredAlert.Test;
import io.clpulse.schemas.Names;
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

/** Finds alerts. {@link io.clpulse.storage.Archive#recordAlertAction} acknowledges and mutes them. */
final class Alerts {

    private static final Sql ALERTS = Sql.load(Alerts.class, "alerts.sql");
    private static final Sql IDS = Sql.load(Alerts.class, "alert-ids.sql");
    private static final int TESTS_IN_A_LIST = 20;

    private final Database database;

    Alerts(Database database) {
        this.database = database;
    }

    Found<StoredAlert> in(Scope scope, Set<State> states, Set<AlertKind> kinds, Slice slice) {
        return query(scope, states, kinds, List.of(), slice.limit(), slice.offset(), TESTS_IN_A_LIST);
    }

    Optional<StoredAlert> byId(String alertId, int mostTests) {
        return byIds(List.of(alertId), mostTests).stream().findAny();
    }

    /** Open ones first, the newest at the top. */
    List<StoredAlert> byIds(List<String> alertIds, int mostTests) {
        return query(Scope.ALL, EnumSet.allOf(State.class), Set.of(), alertIds, alertIds.size(), 0, mostTests)
                .listed();
    }

    StoredAlert find(String reference, int mostTests) {
        List<String> ids = database.list(IDS, row -> row.text("alert_id"), reference);
        if (ids.size() > 1 && !ids.contains(reference)) {
            throw new InputException(reference + " starts the ids of " + ids.size() + " alerts; give more of the id");
        }
        return byId(ids.size() == 1 ? ids.get(0) : reference, mostTests)
                .orElseThrow(
                        () -> new InputException("no alert has the id " + reference + "; clpulse alerts lists them"));
    }

    private Found<StoredAlert> query(
            Scope scope,
            Set<State> states,
            Set<AlertKind> kinds,
            List<String> ids,
            int limit,
            int offset,
            int mostTests) {
        Set<AlertKind> wanted = kinds.isEmpty() ? EnumSet.allOf(AlertKind.class) : kinds;
        List<Row> rows = StoredRuns.narrowed(database, scope)
                .list(ALERTS, row -> row, scope.suite(), scope.device(), states, wanted, ids, limit, offset, mostTests);
        List<StoredAlert> alerts = rows.stream()
                .collect(groupingBy(row -> row.text("alert_id"), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(ofOneAlert -> alert(ofOneAlert, mostTests))
                .toList();
        return new Found<>(alerts, rows.isEmpty() ? 0 : rows.get(0).number("matching"));
    }

    /** Takes the rows of one alert. One with no tests still has a row. */
    private static StoredAlert alert(List<Row> rows, int mostTests) {
        Row row = rows.get(0);
        long testCount = row.number("test_count");
        return new StoredAlert(
                row.text("alert_id"),
                Names.parse(AlertKind.class, row.text("kind")),
                Names.parse(State.class, row.text("state")),
                row.text("suite"),
                row.text("device"),
                row.text("title"),
                row.textOrNull("detail"),
                AnswerRows.labelOrNull(row, "last_good"),
                AnswerRows.label(row, "first_bad"),
                AnswerRows.label(row, "raised"),
                row.instant("raised_at"),
                row.instant("time"),
                AnswerRows.texts(row, "changes"),
                testCount,
                rows.stream()
                        .limit(Math.min(testCount, mostTests))
                        .map(Alerts::test)
                        .toList(),
                row.instantOrNull("muted_until"),
                row.textOrNull("note"),
                row.textOrNull("owner"),
                row.textOrNull("bug"),
                row.number("standing_count"),
                row.text("state").equals("resolved") ? row.text("run_id") : null);
    }

    private static Test test(Row row) {
        return new Test(
                row.textOrNull("test"),
                row.textOrNull("subtest"),
                row.textOrNull("series"),
                row.realOrNull("before"),
                row.realOrNull("after"),
                row.flag("recovered"),
                row.flag("gone"),
                row.textOrNull("kernel"),
                row.textOrNull("finding"));
    }
}
