package io.clpulse.processors.history;

import static io.clpulse.schemas.avro.AlertKind.UNPLACED_RUN;
import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;

/**
 * A red run that cannot be placed may be the newest, yet raises none of the usual alerts. A lane has one alert for all
 * such runs, until a run that is placed has tried the same tests.
 */
final class UnplacedCheck {
    private final Trial trial;

    UnplacedCheck(Trial trial) {
        this.trial = trial;
    }

    /** Call it once the run's other alerts are raised. */
    void report(List<Symptom> symptoms, Findings findings) {
        LaneRun run = trial.facts();
        if (!run.isHistory() || trial.isRepeated()) {
            return;
        }
        if (trial.placement().kind() != Placement.Kind.UNPLACED) {
            trial.alerts().open(UNPLACED_RUN).forEach(this::settle);
        } else if (findings.hasRegressions()) {
            List<Symptom> regressions = symptoms.stream()
                    .filter(symptom -> symptom.weight() == Symptom.Weight.REGRESSION)
                    .toList();
            List<Subject> unreported = regressions.stream()
                    .filter(symptom -> !trial.alerts().covers(symptom.kind(), symptom.subject()))
                    .map(Symptom::subject)
                    .toList();
            raise(regressions.isEmpty() ? List.of(Subject.OUTSIDE_TESTS) : unreported);
        }
    }

    private void raise(List<Subject> subjects) {
        if (!subjects.isEmpty()) {
            Incident incident = trial.alerts().open(UNPLACED_RUN).stream()
                    .findFirst()
                    .orElseGet(() -> trial.alerts()
                            .open(
                                    trial.run(),
                                    UNPLACED_RUN,
                                    new Cause("unplaced", trial.placement().note()),
                                    new Symptom.Onset(null, trial.facts())));
            subjects.forEach(subject -> incident.add(subject.affected()));
        }
    }

    private void settle(Incident incident) {
        List<LaneRun> runs = trial.window().runs();
        if (!trial.joinsHistory()
                || !trial.facts().completed()
                || !Build.isSame(trial.facts(), runs.get(runs.size() - 1))) {
            return;
        }
        Map<Subject, Result> results = trial.run().tests().stream()
                .collect(toMap(JudgedTest::subject, JudgedTest::result, (first, second) -> first));
        results.put(Subject.OUTSIDE_TESTS, Result.once(trial.facts().failedOutsideTests()));
        boolean triedAll = results.keySet().containsAll(incident.standing());
        results.forEach((subject, result) -> {
            if (result.passes() > 0) {
                incident.recover(subject);
            }
        });
        if (triedAll || trial.facts().isWholeSuite()) {
            incident.resolve();
        }
    }
}
