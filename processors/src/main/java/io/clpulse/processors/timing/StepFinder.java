package io.clpulse.processors.timing;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells, after each run, the step that a lane's series share from the steps of single ones. */
public final class StepFinder {
    /** With fewer series, what they share cannot be told from what one of them does. */
    private static final int FEWEST_SERIES = 6;

    private static final double LEAST_NOISE = 0.005;
    private static final double TIMES_THE_PEERS = 4;

    private final List<Series> lane;
    private final Precision precision;
    private final @Nullable SharedDrift drift;

    /** @param lane the lane's series over the same runs, or a fair sample of them */
    public StepFinder(List<Series> lane, Precision precision) {
        this.lane = List.copyOf(lane);
        this.precision = precision;
        this.drift = lane.size() < FEWEST_SERIES ? null : new SharedDrift(lane);
    }

    /** A step, since the given run, in the lane's median series. Only its index and ratio mean anything. */
    public Optional<Step> sharedStep(int from) {
        if (drift == null) {
            return Optional.empty();
        }
        double[] levels = lane.stream().mapToDouble(Series::level).toArray();
        double[] middle = new double[lane.get(0).runs()];
        for (int run = 0; run < middle.length; run++) {
            double[] ratios = new double[levels.length];
            int column = run;
            Arrays.setAll(ratios, series -> lane.get(series).time(column) / levels[series]);
            middle[run] = Math.log(Robust.median(ratios));
        }
        return Split.latest(middle, from, precision).map(split -> new Step(split.run(), 1, Math.exp(split.shift())));
    }

    /** A step in this series that the lane does not share. */
    public Optional<Step> ownStep(Series series) {
        if (series.staysWithin(precision.smallestRatio())) {
            return Optional.empty();
        }
        double[] own = ownPart(series);
        return Split.latest(own, series.from(), precision)
                .filter(split -> showsInItsTimes(series, split) && standsOut(own, split))
                .map(split -> series.stepAt(split.run()));
    }

    private double[] ownPart(Series series) {
        return drift == null ? series.logarithms() : drift.removeFrom(series);
    }

    /** A series that stays where it was while the others move has not changed. */
    private boolean showsInItsTimes(Series series, Split split) {
        return Math.log(series.stepAt(split.run()).ratio()) * Math.signum(split.shift())
                >= Math.log(precision.smallestRatio());
    }

    /** Drift is never removed whole. What is left of it in the other series shows how much to discount. */
    private boolean standsOut(double[] own, Split split) {
        if (drift == null) {
            return true;
        }
        double[] peers = lane.stream()
                .mapToDouble(peer -> shiftInNoises(ownPart(peer), split.run()))
                .toArray();
        return shiftInNoises(own, split.run()) >= TIMES_THE_PEERS * Robust.median(peers);
    }

    private static double shiftInNoises(double[] logarithms, int run) {
        double shift = Robust.median(logarithms, run, logarithms.length) - Robust.median(logarithms, 0, run);
        return Math.abs(shift) / Math.max(LEAST_NOISE, Robust.noise(logarithms));
    }
}
