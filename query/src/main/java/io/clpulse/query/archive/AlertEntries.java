package io.clpulse.query.archive;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import io.clpulse.query.archive.AlertKinship.Traits;
import io.clpulse.query.questions.AlertEntry;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.query.questions.StoredAlert.State;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists alerts by cause, and what people did about them. It is thread-safe. */
public final class AlertEntries {
    private static final Sql HISTORY = Sql.load(AlertEntries.class, "alert-history.sql");

    private final Database database;

    private record Chosen(String id, List<Traits> alerts, State state) {}

    public AlertEntries(Database database) {
        this.database = database;
    }

    /** Each entry holds only the alerts that pass the filters. Open ones come first, the newest at the top. */
    public Found<AlertEntry> list(Scope scope, Set<State> states, Set<AlertKind> kinds, Slice slice) {
        List<Chosen> chosen = chosen(
                group -> true,
                alert -> scope.holds(alert.lane()) && kinds.contains(alert.kind()) && states.contains(alert.state()));
        Collections.reverse(chosen);
        chosen.sort(comparing(Chosen::state));
        return new Found<>(
                entries(chosen.stream()
                        .skip(slice.offset())
                        .limit(slice.limit())
                        .toList()),
                chosen.size());
    }

    /** The alert with all others of its cause. */
    public Optional<AlertEntry> around(String alertId) {
        return entries(chosen(
                        group ->
                                group.stream().anyMatch(alert -> alert.alertId().equals(alertId)),
                        alert -> true))
                .stream()
                .findAny();
    }

    /** Those of the ids that name an alert. */
    public List<StoredAlert> withIds(List<String> alertIds) {
        return new Alerts(database).byIds(alertIds, 0);
    }

    public Table history(List<String> alertIds, Slice slice) {
        return database.query(HISTORY, ArchiveQuestions.paged(slice, alertIds));
    }

    private List<Chosen> chosen(Predicate<List<Traits>> groups, Predicate<Traits> alerts) {
        List<Chosen> chosen = new ArrayList<>();
        for (List<Traits> group :
                AlertKinship.in(database).groups().stream().filter(groups).toList()) {
            List<Traits> listed = group.stream()
                    .filter(alert -> alert.state() != null)
                    .filter(alerts)
                    .toList();
            listed.stream()
                    .map(alert -> Objects.requireNonNull(alert.state()))
                    .min(Comparator.naturalOrder())
                    .ifPresent(state -> chosen.add(new Chosen(group.get(0).alertId(), listed, state)));
        }
        return chosen;
    }

    private List<AlertEntry> entries(List<Chosen> chosen) {
        Map<String, String> entryOfAlert = new HashMap<>();
        chosen.forEach(entry -> entry.alerts().forEach(alert -> entryOfAlert.put(alert.alertId(), entry.id())));
        List<StoredAlert> alerts =
                chosen.isEmpty() ? List.of() : new Alerts(database).byIds(List.copyOf(entryOfAlert.keySet()), 1);
        List<String> resolverIds = alerts.stream()
                .map(StoredAlert::resolvedBy)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        StoredRuns resolvers = StoredRuns.among(database, resolverIds, Scope.ALL);
        Map<String, List<StoredAlert>> byEntry =
                alerts.stream().collect(groupingBy(alert -> entryOfAlert.getOrDefault(alert.alertId(), "")));
        return chosen.stream()
                .flatMap(entry -> Stream.ofNullable(byEntry.get(entry.id()))
                        .map(own -> new AlertEntry(
                                entry.id(),
                                own,
                                own.stream()
                                        .flatMap(alert -> resolvers.cited(alert.resolvedBy()).stream())
                                        .map(resolvers::shown)
                                        .distinct()
                                        .toList())))
                .toList();
    }
}
