package io.clpulse.processors.history;

import static io.clpulse.schemas.avro.AlertKind.DEVICE_SLOWDOWN;
import static io.clpulse.schemas.avro.AlertKind.SLOWDOWN;
import static io.clpulse.schemas.avro.AlertKind.SPEEDUP;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.clpulse.processors.history.Symptom.Weight;
import io.clpulse.processors.timing.Dating;
import io.clpulse.processors.timing.Precision;
import io.clpulse.processors.timing.Series;
import io.clpulse.processors.timing.Step;
import io.clpulse.processors.timing.StepFinder;
import io.clpulse.processors.timing.SuspectFinder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds lasting steps in a run's series and marks the slow-downs that are over, or sets a change against its history. */
final class TimingCheck {
    /** Enough series to tell what the lane shares. */
    private static final int SAMPLE_SIZE = 200;

    /** Enough of an alert's series to tell when it began. */
    private static final int MOST_DATED = 50;

    private static final int FEWEST_RUNS_TO_DATE = 5;

    /** A test that was too brief to time is slower only once it takes this many times the least that can be timed. */
    private static final double CLEAR_OF_FLOOR = 2;

    private final Trial trial;

    /** What came before a known step is no baseline for the next. */
    private final Map<Subject, LaneRun> lastOwnSteps = new HashMap<>();

    private final Map<Subject, LaneRun> lastSharedSteps = new HashMap<>();

    private final Map<String, LaneRun> lastStepsByCause = new HashMap<>();

    TimingCheck(Trial trial) {
        this.trial = trial;
        BinaryOperator<LaneRun> later = BinaryOperator.maxBy(LaneRun.ORDER);
        for (Incident incident : trial.alerts().all()) {
            if (incident.isAboutTime()) {
                trial.window()
                        .find(incident.firstBad().getRunId())
                        .filter(this::isKnownBy)
                        .ifPresent(run -> {
                            lastStepsByCause.merge(incident.cause().key(), run, later);
                            Map<Subject, LaneRun> lastSteps =
                                    incident.has(Cause.SERIES) ? lastOwnSteps : lastSharedSteps;
                            incident.tests().forEach(series -> lastSteps.merge(Subject.of(series), run, later));
                        });
            }
        }
    }

    List<Symptom> symptoms() {
        if (trial.facts().isChange()) {
            return suspects().symptoms();
        }
        return trial.joinsHistory()
                ? groups().stream().flatMap(group -> group.steps().stream()).toList()
                : List.of();
    }

    /** The tests that look slower on a change, with the further executions that would settle it. */
    Map<String, Integer> reruns() {
        return trial.facts().isChange() ? suspects().reruns() : Map.of();
    }

    private TimingSuspects suspects() {
        TimingSuspects suspects = new TimingSuspects(trial);
        groups().forEach(group -> group.addTo(suspects));
        return suspects;
    }

    private List<Group> groups() {
        return bestTimings()
                .collect(groupingBy(Timing::precision, () -> new EnumMap<>(Precision.class), toList()))
                .entrySet()
                .stream()
                .map(group -> new Group(group.getKey(), group.getValue()))
                .toList();
    }

    /** A step after a change's base is none of its history. */
    private boolean isKnownBy(LaneRun step) {
        List<LaneRun> earlier = trial.earlierRuns();
        return !trial.facts().isChange()
                || (!earlier.isEmpty() && !earlier.get(earlier.size() - 1).isBefore(step));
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
        private final List<Series> sample;
        private final int size;
        private final Cause lane;
        private final int laneStep;

        Group(Precision precision, List<Timing> timings) {
            this.precision = precision;
            this.timings = timings;
            List<Timing> telling = timings.stream()
                    .filter(timing -> timing.value() > timing.floor())
                    .toList();
            List<Timing> chosen = sample(telling.isEmpty() ? timings : telling);
            this.table = new TimingTable(trial, chosen);
            this.sample = chosen.stream().map(this::seriesOf).toList();
            this.size = telling.size();
            this.lane = Cause.ofLane(precision);
            this.laneStep = table.columnOf(lastStepsByCause.get(lane.key()));
        }

        void addTo(TimingSuspects suspects) {
            SuspectFinder finder = new SuspectFinder(sample, size, precision, laneStep);
            Symptom.Onset onset = table.onsetAt(table.size() - 1);
            for (Timing timing : timings) {
                if (timing.value() >= CLEAR_OF_FLOOR * timing.floor()) {
                    Series series = seriesOf(timing);
                    finder.alone(series).ifPresent(suspect -> suspects.addAlone(timing, suspect, onset));
                    finder.withLane(series).ifPresent(suspect -> suspects.addWithLane(timing, suspect, onset));
                }
            }
        }

        List<Symptom> steps() {
            List<Timing> current = timings.stream()
                    .filter(timing -> trial.hasLastWordOn(trial.track(timing.tracked())))
                    .toList();
            new TimingRecovery(trial.alerts(), table, current).mark();
            StepFinder finder = new StepFinder(sample, size, precision);
            Optional<Step> shared = finder.sharedStep(laneStep);
            List<Symptom> symptoms = new ArrayList<>();
            TimingOnsets slower = new TimingOnsets(SLOWDOWN, table);
            TimingOnsets faster = new TimingOnsets(SPEEDUP, table);
            for (Timing timing : current) {
                Series series = seriesOf(timing);
                Optional<Step> followed = shared.flatMap(series::following);
                Optional<Dating> own = followed.isPresent()
                        ? series.apartFrom(followed.get())
                        : finder.ownStep(series, laneStep).map(step -> finder.date(series, step.index()));
                if (own.isPresent()) {
                    Step step = series.stepAt(own.get().firstBad());
                    (step.ratio() > 1 ? slower : faster).add(timing.affected(step.before(), step.after()), own.get());
                } else {
                    followed.ifPresent(step -> symptoms.add(sharedSymptom(timing, step)));
                }
            }
            trial.alerts().open(SLOWDOWN).forEach(incident -> addKnown(incident, current, finder, slower));
            symptoms.addAll(slower.settle());
            symptoms.addAll(faster.settle());
            return symptoms;
        }

        private Symptom sharedSymptom(Timing timing, Step step) {
            boolean slower = step.ratio() > 1;
            return new Symptom(
                    slower ? DEVICE_SLOWDOWN : SPEEDUP,
                    lane,
                    timing.affected(step.before(), step.after()),
                    table.onsetAt(step.index()),
                    slower ? Weight.REGRESSION : Weight.NOTE,
                    true);
        }

        /** An alert keeps only its onset, so its series are dated again: for a new step, and while it is young. */
        private void addKnown(Incident incident, List<Timing> current, StepFinder finder, TimingOnsets onsets) {
            LaneRun firstBad =
                    trial.window().find(incident.firstBad().getRunId()).orElse(null);
            int column = table.columnOf(firstBad);
            if (firstBad == null || (onsets.isEmpty() && table.size() - column > Dating.LEVEL_RUNS)) {
                return;
            }
            List<Timing> members = current.stream()
                    .filter(timing -> incident.covers(timing.subject()))
                    .toList();
            boolean hasAll = members.size() == incident.tests().size();
            List<Dating> datings = members.stream()
                    .limit(hasAll && column >= FEWEST_RUNS_TO_DATE ? MOST_DATED : 0)
                    .map(timing -> finder.date(new Series(table.times(timing), 0, 0), column))
                    .toList();
            onsets.addKnown(incident, firstBad, datings);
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
