package io.clpulse.processors.timing;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells, after each run, the step that a lane's series share from the steps of single ones. */
public final class StepFinder {
    private static final double CHANCE_IN_OWN_TIMES = 0.01;

    /** A series may take this many runs longer than its lane to settle at a new level. */
    private static final int SETTLING_RUNS = 2;

    private final int laneSize;
    private final Precision precision;
    private final @Nullable SharedDrift drift;

    /**
     * @param sample the lane's series over the same runs, or a fair sample of them
     * @param laneSize the number of series that the sample stands for
     */
    public StepFinder(List<Series> sample, int laneSize, Precision precision) {
        this.laneSize = laneSize;
        this.precision = precision;
        this.drift = SharedDrift.of(sample);
    }

    /** A step, since the given run, in the lane's median series. Only its index and ratio mean anything. */
    public Optional<Step> sharedStep(int from) {
        return drift == null
                ? Optional.empty()
                : Split.latest(drift.middle(), from, precision, 1)
                        .map(split -> new Step(split.run(), 1, Math.exp(split.shift())));
    }

    /**
     * A step in this series that the lane does not share.
     *
     * @param laneStep the run of the lane's last step, or 0
     */
    public Optional<Step> ownStep(Series series, int laneStep) {
        if (series.staysWithin(precision.smallestRatio())) {
            return Optional.empty();
        }
        double[] own = ownLogarithms(series);
        Optional<Split> found = Split.latest(own, series.from(), precision, laneSize);
        if (found.isPresent() && isPartOfLaneStep(series, own, found.get())) {
            found = Split.latest(own, Math.max(series.from(), series.movedWithLane()), precision, laneSize);
        }
        return found.filter(split -> showsInOwnTimes(series, split))
                .or(() -> catchingUp(series, own, laneStep))
                .map(split -> series.stepAt(split.run()));
    }

    /** Dates a step that began about this run. */
    public Dating date(Series series, int around) {
        int from = series.levelFrom(around);
        Dating own = new Dating(ownLogarithms(series), from, around);
        Dating raw = new Dating(series.logarithms(), from, around);
        // A step of the lane's nearby shows as one in what is left of a series that did not take it.
        return raw.rulesOut(own.firstBad()) ? raw : own;
    }

    private double[] ownLogarithms(Series series) {
        return drift == null ? series.logarithms() : drift.removeFrom(series);
    }

    /** It took the lane's step harder or more lightly than the others, which is still that step. */
    private static boolean isPartOfLaneStep(Series series, double[] own, Split split) {
        int shared = series.movedWithLane();
        return split.run() <= shared
                || (split.run() <= shared + SETTLING_RUNS
                        && !new Dating(own, series.from(), split.run()).rulesOut(shared));
    }

    /** A series that sat out its lane's step and takes one later ends level with the others, as it began. */
    private Optional<Split> catchingUp(Series series, double[] own, int laneStep) {
        if (laneStep <= Math.max(series.from(), series.movedWithLane())) {
            return Optional.empty();
        }
        return Split.latest(series.logarithms(), series.from(), precision, laneSize)
                .filter(split -> split.run() > laneStep)
                .filter(split -> new Dating(series.logarithms(), series.from(), split.run()).rulesOut(laneStep))
                .filter(split ->
                        (Robust.median(own, split.run(), own.length) - Robust.median(own, laneStep, split.run()))
                                        / split.shift()
                                >= 0.5);
    }

    /** A series that stays where it was while the others move has not changed. */
    private boolean showsInOwnTimes(Series series, Split split) {
        double direction = Math.signum(split.shift());
        double[] logarithms = series.logarithms();
        int from = series.levelFrom(split.run());
        double[] rising = Arrays.stream(logarithms, from, logarithms.length)
                .filter(Double::isFinite)
                .map(logarithm -> direction * logarithm)
                .toArray();
        int before = (int) Arrays.stream(logarithms, from, split.run())
                .filter(Double::isFinite)
                .count();
        return direction * Math.log(series.stepAt(split.run()).ratio()) >= Math.log(precision.smallestRatio())
                && RankTest.chanceOfRise(rising, before) <= CHANCE_IN_OWN_TIMES;
    }
}
