package io.clpulse.processors.history;

import static io.clpulse.schemas.avro.AlertKind.MISSING_TESTS;
import static io.clpulse.schemas.avro.AlertKind.NEW_FAILURE;
import static io.clpulse.schemas.avro.AlertKind.NEW_FLAKE;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import io.clpulse.processors.history.Symptom.Onset;
import io.clpulse.processors.history.Symptom.Weight;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.AlertKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the tests that a run of the whole suite lacks and those that any run newly skips, and marks those that are back. */
final class MissingCheck {
    /** A test that was absent from one of this many runs comes and goes, as in shards that do not say what they are. */
    private static final int RUNS_COMPARED = 5;

    private final Trial trial;
    private final Map<Subject, JudgedTest> present;
    private final NavigableSet<String> namesWithAnEntry = new TreeSet<>();
    private final List<LaneRun> baseline;
    private final List<LaneRun> sameBuild;

    MissingCheck(Trial trial) {
        this.trial = trial;
        this.present = trial.run().tests().stream()
                .collect(toMap(JudgedTest::subject, Function.identity(), (first, second) -> first));
        for (Subject subject : present.keySet()) {
            if (subject.test() != null
                    && subject.subtest() == null
                    && subject.test().contains("@")) {
                namesWithAnEntry.add(subject.test());
            }
        }
        List<LaneRun> whole = trial.earlierRuns().stream()
                .filter(run -> run.isWholeSuite() && !trial.sharesBuildWith(run))
                .toList();
        this.baseline = whole.subList(Math.max(0, whole.size() - RUNS_COMPARED), whole.size());
        this.sameBuild =
                trial.window().runs().stream().filter(trial::sharesBuildWith).toList();
    }

    List<Symptom> symptoms() {
        markReturns();
        List<Symptom> symptoms = new ArrayList<>();
        boolean showsTheSuite = trial.facts().isWholeSuite() && !baseline.isEmpty();
        for (Subject subject : showsTheSuite ? trial.window().subjects() : List.<Subject>of()) {
            if (subject.test() != null
                    && subject.series() == null
                    && !present.containsKey(subject)
                    && isOwedBy(subject)) {
                Track track = trial.track(subject);
                if (wasAlwaysThere(track) && !isMendedEntry(subject)) {
                    symptoms.add(
                            symptom(subject, Cause.ABSENT, lastGood(), Weight.REGRESSION, trial.hasLastWordOn(track)));
                }
            }
        }
        for (JudgedTest test : present.values()) {
            if (isSkipped(test) && isOwedBy(test.subject())) {
                newSkip(test.subject()).ifPresent(symptoms::add);
            }
        }
        symptoms.sort(comparing(Symptom::subject, Subject.ORDER));
        return symptoms;
    }

    /** An entry of a suite is a test only while it fails outside its own tests, which are named ENTRY@test. */
    private boolean isMendedEntry(Subject subject) {
        if (subject.test() == null || subject.subtest() != null || present.containsKey(subject)) {
            return false;
        }
        String prefix = subject.test() + '@';
        String next = namesWithAnEntry.ceiling(prefix);
        if (next == null || !next.startsWith(prefix)) {
            return false;
        }
        Track track = trial.track(subject);
        int earlier = trial.countEarlier(track);
        return earlier > 0 && track.result(earlier - 1).failures() > 0;
    }

    private void markReturns() {
        for (AlertKind kind : trial.facts().isWholeSuite() ? List.of(NEW_FAILURE, NEW_FLAKE) : List.<AlertKind>of()) {
            for (Incident incident : trial.alerts().open(kind)) {
                incident.standing().stream()
                        .filter(subject -> isMendedEntry(subject) && trial.hasLastWordOn(trial.track(subject)))
                        .forEach(incident::recover);
            }
        }
        for (Incident incident : trial.alerts().open(MISSING_TESTS)) {
            for (Subject subject : incident.standing()) {
                JudgedTest test = present.get(subject);
                if (test != null
                        && (test.result().isConclusive() || !incident.has(Cause.SKIPPED))
                        && trial.hasLastWordOn(trial.track(subject))) {
                    incident.recover(subject);
                }
            }
        }
    }

    /** A test that is absent, skipped or cut short explains what its subtests lack. */
    private boolean isOwedBy(Subject subject) {
        if (subject.subtest() == null) {
            return true;
        }
        JudgedTest parent = present.get(subject.parent());
        return parent != null && parent.result().passes() > 0;
    }

    private boolean wasAlwaysThere(Track track) {
        LaneRun first = track.run(0);
        return track.has(lastGood())
                && baseline.stream()
                        .allMatch(run -> track.has(run) || (run.isBefore(first) && !Build.isSame(run, first)))
                && sameBuild.stream().noneMatch(track::has);
    }

    /** Without its base or its device, a run cannot show that a test was skipped before. One that comes and goes alerts nobody. */
    private Optional<Symptom> newSkip(Subject subject) {
        if (trial.placement().kind() == Placement.Kind.BASELESS
                || trial.otherDevices().leaveItsDeviceInDoubt()) {
            return Optional.of(symptom(subject, Cause.SKIPPED, null, Weight.NOTE, false));
        }
        Track track = trial.track(subject);
        int earlier = trial.countEarlier(track);
        int last = earlier - 1;
        while (last >= 0
                && (trial.sharesBuildWith(track.run(last))
                        || !(track.run(last).completed() || track.result(last).isConclusive()))) {
            last--;
        }
        if (last < 0 || !track.result(last).isConclusive()) {
            return Optional.empty();
        }
        boolean alwaysRan = IntStream.range(0, earlier)
                .allMatch(index -> track.result(index).isConclusive());
        return Optional.of(symptom(
                subject,
                Cause.SKIPPED,
                track.run(last),
                Weight.NOTE,
                alwaysRan && trial.facts().isWholeSuite() && trial.hasLastWordOn(track)));
    }

    private static boolean isSkipped(JudgedTest test) {
        return !test.result().isConclusive() && !Statuses.isUnfinished(test.status());
    }

    private LaneRun lastGood() {
        return baseline.get(baseline.size() - 1);
    }

    private Symptom symptom(
            Subject subject, Cause cause, @Nullable LaneRun lastGood, Weight weight, boolean worthAnAlert) {
        boolean alerts = worthAnAlert && !trial.alerts().covers(MISSING_TESTS, subject);
        return new Symptom(
                MISSING_TESTS, cause, subject.affected(), new Onset(lastGood, trial.facts()), weight, alerts);
    }
}
