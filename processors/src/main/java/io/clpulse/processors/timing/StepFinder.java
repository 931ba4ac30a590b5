package io.clpulse.processors.timing;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells, after each run, the step that a lane's series share from the steps of single ones. */
public final class StepFinder {
    /** With fewer series, what they share cannot be told from what one of them does. */
    private static final int FEWEST_SERIES = 6;

    private static final double CHANCE_IN_OWN_TIMES = 0.01;

    private final List<Series> sample;
    private final int laneSize;
    private final Precision precision;
    private final @Nullable SharedDrift drift;

    /**
     * @param sample the lane's series over the same runs, or a fair sample of them
     * @param laneSize the number of series that the sample stands for
     */
    public StepFinder(List<Series> sample, int laneSize, Precision precision) {
        this.sample = List.copyOf(sample);
        this.laneSize = laneSize;
        this.precision = precision;
        this.drift = sample.size() < FEWEST_SERIES ? null : new SharedDrift(sample);
    }

    /** A step, since the given run, in the lane's median series. Only its index and ratio mean anything. */
    public Optional<Step> sharedStep(int from) {
        if (drift == null) {
            return Optional.empty();
        }
        double[] levels = sample.stream().mapToDouble(Series::level).toArray();
        double[] middle = new double[sample.get(0).runs()];
        double[] ratios = new double[levels.length];
        for (int run = 0; run < middle.length; run++) {
            for (int series = 0; series < levels.length; series++) {
                ratios[series] = sample.get(series).time(run) / levels[series];
            }
            middle[run] = Math.log(Robust.median(ratios));
        }
        return Split.latest(middle, from, precision, 1).map(split -> new Step(split.run(), 1, Math.exp(split.shift())));
    }

    /** A step in this series that the lane does not share. */
    public Optional<Step> ownStep(Series series) {
        if (series.staysWithin(precision.smallestRatio())) {
            return Optional.empty();
        }
        double[] own = drift == null ? series.logarithms() : drift.removeFrom(series);
        Optional<Split> found = Split.latest(own, series.from(), precision, laneSize);
        if (found.isPresent() && found.get().run() <= series.movedWithLane() + Step.BLUR_RUNS) {
            // It took the lane's step harder or more lightly than the others, which is still that step.
            found = Split.latest(own, Math.max(series.from(), series.movedWithLane()), precision, laneSize);
        }
        return found.filter(split -> showsInOwnTimes(series, split)).map(split -> series.stepAt(split.run()));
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
