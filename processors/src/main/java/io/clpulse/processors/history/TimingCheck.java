package io.clpulse.processors.history;

import static io.clpulse.schemas.avro.AlertKind.DEVICE_SLOWDOWN;
import static io.clpulse.schemas.avro.AlertKind.SLOWDOWN;
import static io.clpulse.schemas.avro.AlertKind.SPEEDUP;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.clpulse.processors.history.Symptom.Weight;
import io.clpulse.processors.timing.Precision;
import io.clpulse.processors.timing.Series;
import io.clpulse.processors.timing.Step;
import io.clpulse.processors.timing.StepFinder;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.AlertKind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds lasting steps in a run's series, and marks the slow-downs that are over. */
final class TimingCheck {
    /** Enough series to tell what the lane shares. */
    private static final int SAMPLE_SIZE = 200;

    private final Trial trial;
    private final List<Symptom> symptoms = new ArrayList<>();

    /** What came before a known step is no baseline for the next. */
    private final Map<Subject, LaneRun> lastOwnSteps = new HashMap<>();

    private final Map<Subject, LaneRun> lastSharedSteps = new HashMap<>();

    private final Map<String, LaneRun> lastStepsByCause = new HashMap<>();

    TimingCheck(Trial trial) {
        this.trial = trial;
        BinaryOperator<LaneRun> later = BinaryOperator.maxBy(LaneRun.ORDER);
        for (Incident incident : trial.alerts().all()) {
            if (incident.isAboutTime()) {
                trial.window().find(incident.firstBad().getRunId()).ifPresent(run -> {
                    lastStepsByCause.merge(incident.cause().key(), run, later);
                    Map<Subject, LaneRun> lastSteps = incident.has(Cause.SERIES) ? lastOwnSteps : lastSharedSteps;
                    incident.tests().forEach(series -> lastSteps.merge(Subject.of(series), run, later));
                });
            }
        }
    }

    List<Symptom> symptoms() {
        if (trial.joinsHistory() || !trial.run().isOnMainBranch()) {
            bestTimings()
                    .collect(groupingBy(Timing::precision, () -> new EnumMap<>(Precision.class), toList()))
                    .forEach((precision, timings) -> new Group(precision, timings).check());
        }
        return symptoms;
    }

    /** A test is judged on device time, else on its measurements, else on its duration. */
    private Stream<Timing> bestTimings() {
        Map<Subject, Precision> best = new HashMap<>();
        List<Timing> usable = trial.run().timings().stream()
                .filter(timing -> timing.sense() != Timing.Sense.UNKNOWN)
                .toList();
        usable.forEach(timing ->
                best.merge(timing.subject().parent(), timing.precision(), BinaryOperator.minBy(Precision::compareTo)));
        Stream<Timing> durations = trial.run().tests().stream()
                .filter(test ->
                        test.subject().subtest() == null && test.result().durationUs() > 0)
                .map(Timing::durationOf);
        return Stream.concat(usable.stream(), durations)
                .filter(timing ->
                        best.getOrDefault(timing.subject().parent(), Precision.WALL_CLOCK) == timing.precision());
    }

    /** The series of one precision, which share their noise. */
    private final class Group {
        private final Precision precision;
        private final List<Timing> timings;
        private final TimingTable table;
        private final StepFinder finder;
        private final Map<AlertKind, List<Integer>> onsets = new EnumMap<>(AlertKind.class);

        Group(Precision precision, List<Timing> timings) {
            this.precision = precision;
            this.timings = timings;
            List<Timing> telling = timings.stream()
                    .filter(timing -> timing.value() > timing.floor())
                    .toList();
            List<Timing> sample = sample(telling.isEmpty() ? timings : telling);
            this.table = new TimingTable(trial, sample);
            this.finder = new StepFinder(sample.stream().map(this::seriesOf).toList(), telling.size(), precision);
            for (Incident incident : trial.alerts().open(SLOWDOWN)) {
                trial.window()
                        .find(incident.firstBad().getRunId())
                        .ifPresent(run -> onsetsOf(SLOWDOWN).add(table.columnOf(run)));
            }
        }

        void check() {
            if (!trial.joinsHistory()) {
                timings.forEach(timing -> seriesOf(timing)
                        .leap(precision)
                        .ifPresent(step -> add(SLOWDOWN, Cause.SERIES, timing, step, step.index())));
                return;
            }
            List<Timing> current = timings.stream()
                    .filter(timing -> trial.hasLastWordOn(table.trackOf(timing.subject())))
                    .toList();
            new TimingRecovery(trial.alerts(), table, current).mark();
            Cause lane = Cause.ofLane(precision);
            Optional<Step> shared = finder.sharedStep(table.columnOf(lastStepsByCause.get(lane.key())));
            for (Timing timing : current) {
                Series series = seriesOf(timing);
                Optional<Step> followed = shared.flatMap(series::following);
                followed.ifPresent(
                        step -> add(step.ratio() > 1 ? DEVICE_SLOWDOWN : SPEEDUP, lane, timing, step, step.index()));
                if (followed.isEmpty()) {
                    finder.ownStep(series).ifPresent(step -> addOwn(timing, step));
                }
            }
        }

        private void addOwn(Timing timing, Step step) {
            AlertKind kind = step.ratio() > 1 ? SLOWDOWN : SPEEDUP;
            int column = onsetsOf(kind).stream()
                    .filter(known -> Math.abs(known - step.index()) <= Step.BLUR_RUNS)
                    .findFirst()
                    .orElse(step.index());
            if (!onsetsOf(kind).contains(column)) {
                onsetsOf(kind).add(column);
            }
            add(kind, Cause.SERIES, timing, step, column);
        }

        private void add(AlertKind kind, Cause cause, Timing timing, Step step, int column) {
            AffectedTest affected = timing.subject().affected();
            affected.setBefore(timing.asTime(step.before()));
            affected.setAfter(timing.asTime(step.after()));
            Weight weight = kind == SPEEDUP ? Weight.NOTE : Weight.REGRESSION;
            symptoms.add(new Symptom(kind, cause, affected, table.onsetAt(column), weight, trial.joinsHistory()));
        }

        private List<Integer> onsetsOf(AlertKind kind) {
            return onsets.computeIfAbsent(kind, absent -> new ArrayList<>());
        }

        private Series seriesOf(Timing timing) {
            return new Series(
                    table.times(timing),
                    table.columnOf(lastOwnSteps.get(timing.subject())),
                    table.columnOf(lastSharedSteps.get(timing.subject())));
        }

        private static List<Timing> sample(List<Timing> all) {
            int size = Math.min(all.size(), SAMPLE_SIZE);
            return IntStream.range(0, size)
                    .mapToObj(index -> all.get((int) ((long) index * all.size() / size)))
                    .toList();
        }
    }
}
