package io.clpulse.processors.history;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toSet;

import io.clpulse.processors.history.Symptom.Weight;
import io.clpulse.processors.timing.Precision;
import io.clpulse.processors.timing.Suspect;
import io.clpulse.schemas.avro.AlertKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The series that look slower on a change, and what their further executions say. */
final class TimingSuspects {
    /** One confirmed test is enough for a red gate, so only the most suspect are rerun. */
    private static final int MOST_TESTS = 20;

    private static final int MOST_TESTS_FOR_A_LANE = 6;

    /** A test that runs alone pays for its program's start-up. A duration this much above the first is mostly that. */
    private static final double START_UP_RATIO = 1.5;

    private static final Cause UNTRIED = new Cause("untried", "unconfirmed, until the change has run again");
    private static final Cause REFUTED = new Cause("refuted", "in one execution, which the others do not confirm");

    private final Trial trial;
    private final List<Case> alone = new ArrayList<>();
    private final Map<Precision, List<Case>> withLane = new LinkedHashMap<>();

    TimingSuspects(Trial trial) {
        this.trial = trial;
    }

    void addAlone(Timing timing, Suspect suspect, Symptom.Onset onset) {
        alone.add(new Case(timing, suspect, onset));
    }

    void addWithLane(Timing timing, Suspect suspect, Symptom.Onset onset) {
        withLane.computeIfAbsent(timing.precision(), absent -> new ArrayList<>())
                .add(new Case(timing, suspect, onset));
    }

    /** Only tests that passed are rerun, since a retry that passes would forgive a failure. */
    Map<String, Integer> reruns() {
        Set<Subject> passed = trial.run().tests().stream()
                .filter(test -> test.result().passes() > 0 && test.result().failures() == 0)
                .map(JudgedTest::subject)
                .collect(toSet());
        Map<String, Integer> wanted = new LinkedHashMap<>();
        choose(alone, passed, MOST_TESTS, wanted);
        withLane.values().forEach(cases -> choose(cases, passed, wanted.size() + MOST_TESTS_FOR_A_LANE, wanted));
        wanted.values().removeIf(executions -> executions <= 0);
        return wanted;
    }

    /** A series is named once: as slower by itself, else with its lane, else as a suspect. */
    List<Symptom> symptoms() {
        Map<Subject, Symptom> symptoms = new LinkedHashMap<>();
        alone.stream()
                .filter(one -> one.confirmed)
                .forEach(one -> one.reportSlower(AlertKind.SLOWDOWN, Cause.SERIES, symptoms));
        withLane.forEach((precision, cases) -> {
            List<Case> tried =
                    cases.stream().filter(one -> one.further.length > 0).toList();
            long confirmed = (tried.isEmpty() ? cases : tried)
                    .stream().filter(one -> one.confirmed).count();
            if (2 * confirmed > tried.size()) {
                cases.stream()
                        .filter(one -> one.confirmed || one.further.length == 0)
                        .forEach(one -> one.reportSlower(AlertKind.DEVICE_SLOWDOWN, Cause.ofLane(precision), symptoms));
            }
        });
        Stream.concat(alone.stream(), withLane.values().stream().flatMap(List::stream))
                .forEach(one -> one.reportSuspect(symptoms));
        return List.copyOf(symptoms.values());
    }

    private static void choose(List<Case> cases, Set<Subject> passed, int most, Map<String, Integer> wanted) {
        for (Case one : cases.stream()
                .sorted(comparingDouble(each -> -each.suspect.strength()))
                .toList()) {
            Subject subject = one.timing.subject();
            String test = subject.test();
            if (test != null && passed.contains(subject.parent()) && wanted.size() < most) {
                wanted.merge(test, Suspect.RERUNS - one.timing.reruns().size(), Math::min);
            }
        }
    }

    private final class Case {
        private final Timing timing;
        private final Suspect suspect;
        private final Symptom.Onset onset;
        private final double[] further;
        private final boolean confirmed;

        Case(Timing timing, Suspect suspect, Symptom.Onset onset) {
            this.timing = timing;
            this.suspect = suspect;
            this.onset = onset;
            boolean wasRerun = !timing.reruns().isEmpty();
            further = wasRerun ? rerunTimes() : earlierTimes();
            confirmed = suspect.isConfirmedBy(further) || (suspect.leap() && !wasRerun);
        }

        void reportSlower(AlertKind kind, Cause cause, Map<Subject, Symptom> symptoms) {
            double after = suspect.isConfirmedBy(further) ? suspect.typical(further) : suspect.first();
            report(kind, cause, after, Weight.REGRESSION, symptoms);
        }

        void reportSuspect(Map<Subject, Symptom> symptoms) {
            boolean refuted = Arrays.stream(further).anyMatch(time -> time <= suspect.bar());
            report(AlertKind.SLOWDOWN, refuted ? REFUTED : UNTRIED, suspect.first(), Weight.NOTE, symptoms);
        }

        private void report(AlertKind kind, Cause cause, double after, Weight weight, Map<Subject, Symptom> symptoms) {
            symptoms.putIfAbsent(
                    timing.subject(),
                    new Symptom(kind, cause, timing.affected(suspect.level(), after), onset, weight, false));
        }

        private double[] rerunTimes() {
            return timing.reruns().stream()
                    .filter(value -> value > 0)
                    .mapToDouble(timing::asTime)
                    .filter(time ->
                            timing.precision() != Precision.WALL_CLOCK || time <= START_UP_RATIO * suspect.first())
                    .toArray();
        }

        /** Its times in the latest other runs of this revision of the change. */
        private double[] earlierTimes() {
            Track track = trial.trackInChange(timing.tracked());
            return IntStream.iterate(track.size() - 1, index -> index >= 0, index -> index - 1)
                    .filter(index ->
                            !track.run(index).runId().equals(trial.facts().runId())
                                    && Build.isSameCode(trial.facts(), track.run(index)))
                    .mapToDouble(index -> timing.valueIn(track, index))
                    .filter(value -> value > 0)
                    .limit(Suspect.RERUNS)
                    .map(timing::asTime)
                    .toArray();
        }
    }
}
