package io.clpulse.processors.history;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.clpulse.processors.history.Symptom.Onset;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A lane's open alerts, and the changes in time that its window holds. One cause has one alert. */
final class AlertBook {
    /** A build that breaks tests with more different messages than this has one fault behind them all. */
    private static final int MOST_CAUSES_PER_BUILD = 4;

    /** A subject without a result in this many builds has left the suite. */
    private static final int BUILDS_UNTIL_GONE = 10;

    /** Each list is in the order of ids, which does not depend on how the book came to be. */
    private final Map<AlertKind, List<Incident>> incidents;

    private final Predicate<Incident> visible;

    private record Group(AlertKind kind, String cause, String firstBadRunId) {}

    AlertBook(List<Alert> stored) {
        this(new EnumMap<>(AlertKind.class), incident -> true);
        stored.forEach(alert -> add(new Incident(alert)));
    }

    private AlertBook(Map<AlertKind, List<Incident>> incidents, Predicate<Incident> visible) {
        this.incidents = incidents;
        this.visible = visible;
    }

    /** The same book, without the alerts about tests under other arguments than this run's. */
    AlertBook seenFrom(LaneRun run) {
        return new AlertBook(incidents, incident -> run.hasArguments(incident.arguments()));
    }

    List<Incident> all() {
        return incidents.values().stream().flatMap(List::stream).filter(visible).toList();
    }

    List<Incident> open(AlertKind kind) {
        return ofKind(kind).stream().filter(Incident::isOpen).filter(visible).toList();
    }

    List<Incident> covering(AlertKind kind, Subject subject) {
        List<Incident> covering = new ArrayList<>(0);
        for (Incident incident : ofKind(kind)) {
            if (incident.isOpen() && incident.covers(subject) && visible.test(incident)) {
                covering.add(incident);
            }
        }
        return covering;
    }

    boolean covers(AlertKind kind, Subject subject) {
        return !covering(kind, subject).isEmpty();
    }

    void recover(AlertKind kind, Subject subject) {
        covering(kind, subject).forEach(incident -> incident.recover(subject));
    }

    Incident open(FinishedRun run, AlertKind kind, Cause cause, Onset onset) {
        Incident incident = Incident.open(run, kind, cause, onset);
        add(incident);
        return incident;
    }

    /** The largest groups come first, so they are the ones that get alerts of their own. */
    void raise(FinishedRun run, List<Symptom> symptoms) {
        symptoms.stream().collect(groupingBy(AlertBook::groupOf, LinkedHashMap::new, toList())).values().stream()
                .sorted(comparing(group -> -group.size()))
                .forEach(group -> {
                    Incident incident = incidentFor(run, group.get(0));
                    group.forEach(symptom -> incident.add(symptom.affected()));
                });
    }

    /** Lets go of the subjects that have left the suite. One that is skipped is still there. */
    void retire(Window window) {
        Optional<LaneRun> horizon = window.startOfLatestBuilds(BUILDS_UNTIL_GONE);
        for (Incident incident : all()) {
            if (incident.isOpen()) {
                incident.standing().stream()
                        .filter(subject -> !window.holds(subject, incident.arguments(), horizon.orElse(null)))
                        .forEach(incident::letGo);
            }
        }
    }

    /** The parts of every alert that has changed. What is then of no more use is forgotten. */
    List<Alert> publish(Window window) {
        List<Alert> parts = new ArrayList<>();
        all().forEach(incident -> parts.addAll(incident.publish()));
        incidents
                .values()
                .forEach(ofKind -> ofKind.removeIf(incident -> !incident.isOpen()
                        && !(incident.isAboutTime()
                                && window.find(incident.firstBad().getRunId()).isPresent())));
        return parts;
    }

    private static Group groupOf(Symptom symptom) {
        boolean timeless = symptom.kind() == AlertKind.NEW_FLAKE;
        return new Group(
                symptom.kind(),
                symptom.cause().key(),
                timeless ? "" : symptom.onset().firstBad().runId());
    }

    /** A flake shows by chance, so when it first did says nothing about its cause. */
    private Incident incidentFor(FinishedRun run, Symptom symptom) {
        AlertKind kind = symptom.kind();
        boolean timeless = kind == AlertKind.NEW_FLAKE;
        List<Incident> ofBuild = open(kind).stream()
                .filter(incident -> timeless
                        ? Build.isSame(run.facts(), incident.raised())
                        : Build.isSame(symptom.onset().firstBad(), incident.firstBad()))
                .toList();
        boolean isTelling = timeless && !symptom.cause().equals(Cause.UNKNOWN);
        Optional<Incident> same = withCause(isTelling ? open(kind) : ofBuild, symptom.cause());
        if (same.isPresent() || ofBuild.size() < MOST_CAUSES_PER_BUILD) {
            return same.orElseGet(() -> open(run, kind, symptom.cause(), symptom.onset()));
        }
        return withCause(ofBuild, Cause.VARIOUS).orElseGet(() -> open(run, kind, Cause.VARIOUS, symptom.onset()));
    }

    private static Optional<Incident> withCause(List<Incident> candidates, Cause cause) {
        return candidates.stream().filter(incident -> incident.has(cause)).findFirst();
    }

    private List<Incident> ofKind(AlertKind kind) {
        return incidents.getOrDefault(kind, List.of());
    }

    private void add(Incident incident) {
        List<Incident> ofKind = incidents.computeIfAbsent(incident.kind(), kind -> new ArrayList<>());
        ofKind.add(incident);
        ofKind.sort(comparing(Incident::id));
    }
}
