package io.clpulse.processors.history;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.clpulse.processors.history.Symptom.Weight;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.Finding;
import io.clpulse.schemas.avro.RunJudged;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is new in a run, with one finding for each alert, or for each cause where there is no alert. */
final class Findings {
    private static final int MOST_FINDINGS = 100;
    private static final int MOST_TESTS = 20;

    private final List<Finding> findings = new ArrayList<>();

    private record Group(
            AlertKind kind, String cause, @Nullable String alertId, boolean regression, boolean unseen) {}

    Findings(Trial trial, List<Symptom> symptoms) {
        symptoms.stream()
                .filter(symptom -> symptom.weight() != Weight.KNOWN)
                .collect(groupingBy(symptom -> groupOf(trial, symptom), LinkedHashMap::new, toList()))
                .entrySet()
                .stream()
                .sorted(comparing(group -> -group.getValue().size()))
                .forEach(group -> add(group.getKey(), group.getValue()));
    }

    /** The judgement of a run whose summary did not arrive whole. */
    static RunJudged ofPartialSummary() {
        String title = "The run cannot be judged: a part of its summary is missing";
        return new RunJudged(1, List.of(new Finding(AlertKind.RUN_LOST, title, null, List.of(), true)));
    }

    static List<String> labels(List<Subject> subjects) {
        return subjects.stream()
                .limit(MOST_TESTS)
                .map(subject -> Titles.oneLine(subject.label()))
                .toList();
    }

    void add(Finding finding) {
        findings.add(0, finding);
    }

    boolean hasRegressions() {
        return findings.stream().anyMatch(Finding::getRegression);
    }

    RunJudged judgement() {
        return new RunJudged(
                (int) findings.stream().filter(Finding::getRegression).count(),
                findings.stream()
                        .sorted(comparing(finding -> !finding.getRegression()))
                        .limit(MOST_FINDINGS)
                        .toList());
    }

    private static Group groupOf(Trial trial, Symptom symptom) {
        Incident alert = !trial.facts().isChange()
                ? trial.alerts().covering(symptom.kind(), symptom.subject()).stream()
                        .max(comparing(incident -> incident.has(symptom.cause())))
                        .orElse(null)
                : null;
        return new Group(
                symptom.kind(),
                (alert == null ? symptom.cause() : alert.cause()).key(),
                alert == null ? null : alert.id(),
                symptom.weight() == Weight.REGRESSION,
                alert == null
                        && symptom.kind() == AlertKind.NEW_FAILURE
                        && symptom.onset().lastGood() == null);
    }

    private void add(Group group, List<Symptom> members) {
        Cause cause = group.cause().equals(Cause.VARIOUS.key())
                ? Cause.VARIOUS
                : members.get(0).cause();
        String title = Titles.of(
                group.kind(), cause, members.stream().map(Symptom::affected).toList(), group.unseen());
        List<String> tests = labels(members.stream().map(Symptom::subject).toList());
        findings.add(new Finding(group.kind(), title, group.alertId(), tests, group.regression()));
    }
}
