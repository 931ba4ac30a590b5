package io.clpulse.processors.history;

import static io.clpulse.schemas.avro.AlertKind.NEW_FAILURE;
import static java.util.stream.Collectors.toMap;

import io.clpulse.processors.flakiness.Classification;
import io.clpulse.processors.flakiness.TestClass;
import io.clpulse.processors.history.Symptom.Onset;
import io.clpulse.processors.history.Symptom.Weight;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What a run says that arrives after newer ones. It narrows the range of the breaks around it, as a bisection does, and
 * shows a break in the newest build that had no history to be seen against.
 */
final class OlderRunCheck {
    private final Trial trial;
    private final LaneRun run;

    OlderRunCheck(Trial trial) {
        this.trial = trial;
        this.run = trial.facts();
    }

    List<Symptom> symptoms() {
        List<LaneRun> runs = trial.window().runs();
        List<Symptom> symptoms = new ArrayList<>();
        if (runs.isEmpty() || runs.get(runs.size() - 1).isBefore(run)) {
            return symptoms;
        }
        Map<Subject, Result> results = trial.run().tests().stream()
                .filter(test -> test.result().isConclusive())
                .collect(toMap(JudgedTest::subject, JudgedTest::result, (first, second) -> first));
        trial.alerts().open(NEW_FAILURE).forEach(incident -> narrow(incident, results));
        for (JudgedTest test : trial.run().tests()) {
            revealedBreak(test, runs.get(runs.size() - 1)).ifPresent(symptoms::add);
        }
        return symptoms;
    }

    private void narrow(Incident incident, Map<Subject, Result> results) {
        LaneRun firstBad = trial.window().find(incident.firstBad().getRunId()).orElse(null);
        LaneRun lastGood = incident.lastGood()
                .flatMap(reference -> trial.window().find(reference.getRunId()))
                .orElse(null);
        if (firstBad == null || !run.isBefore(firstBad) || lastGood == null || !lastGood.isBefore(run)) {
            return;
        }
        List<Result> known = incident.standing().stream()
                .map(results::get)
                .filter(Objects::nonNull)
                .toList();
        if (known.isEmpty() || Build.isSame(run, firstBad)) {
            return;
        }
        if (known.stream().allMatch(result -> result.passes() == 0)) {
            incident.setOnset(new Onset(lastGood, run));
        } else if (known.stream().allMatch(result -> result.passes() > 0)) {
            incident.setOnset(new Onset(run, firstBad));
        }
    }

    private Optional<Symptom> revealedBreak(JudgedTest test, LaneRun newest) {
        Track track = trial.track(test.subject());
        int next = track.countBefore(run);
        if (test.result().passes() == 0
                || next == track.size()
                || !track.result(next).failsRun()
                || !Build.isSame(track.run(next), newest)
                || trial.alerts().covers(NEW_FAILURE, test.subject())) {
            return Optional.empty();
        }
        TestPast upToRun = TestPast.of(track, next).followedBy(run, test);
        int firstLater = upToRun.size();
        TestPast past = upToRun.followedBy(TestPast.of(track, next, track.size()));
        Classification now = past.classify();
        return now.testClass() == TestClass.BROKEN && now.since() == firstLater
                ? Optional.of(new Symptom(
                        NEW_FAILURE,
                        Cause.UNKNOWN,
                        test.subject().affected(),
                        past.onsetAt(firstLater),
                        Weight.KNOWN,
                        true))
                : Optional.empty();
    }
}
