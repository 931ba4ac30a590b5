package io.clpulse.processors.timing;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a lane's series share in each run: a factor, as from a slower clock, and an offset, as from a busier host, which
 * is much of a short kernel and nothing of a long one. Both are weighted medians, so a minority cannot move them.
 */
final class SharedDrift {
    /** With fewer series, what they share cannot be told from what one of them does. */
    private static final int FEWEST_SERIES = 6;

    /** No series counts as quieter than this, or one or two would decide the fit alone. */
    private static final double LEAST_NOISE = 0.01;

    private final double[] levels;
    private final double[] noises;
    private final double[] factorWeights;
    private final double[] offsetWeights;
    private final double[] logFactors;
    private final double[] offsets;
    private final double[] middle;

    private SharedDrift(List<Series> lane) {
        levels = lane.stream().mapToDouble(Series::level).toArray();
        noises = lane.stream()
                .mapToDouble(series -> Robust.noise(series.logarithms()))
                .map(noise -> noise > LEAST_NOISE ? noise : LEAST_NOISE)
                .toArray();
        factorWeights = capped(each(series -> 1 / noises[series]));
        offsetWeights = capped(each(series -> 1 / (noises[series] * levels[series])));
        logFactors = new double[lane.get(0).runs()];
        offsets = new double[logFactors.length];
        middle = new double[logFactors.length];
        for (int run = 0; run < offsets.length; run++) {
            int column = run;
            double[] times = each(series -> lane.get(series).time(column));
            offsets[run] = offset(times);
            logFactors[run] = logFactor(times, offsets[run]);
            middle[run] = Math.log(Robust.median(each(series -> times[series] / levels[series])));
        }
    }

    /** Null for a lane with too few series. */
    static @Nullable SharedDrift of(List<Series> lane) {
        return lane.size() < FEWEST_SERIES ? null : new SharedDrift(lane);
    }

    /** The series' logarithms without what the lane shares. */
    double[] removeFrom(Series series) {
        double[] own = new double[offsets.length];
        Arrays.setAll(own, run -> Math.log(less(series.time(run), offsets[run])) - logFactors[run]);
        return own;
    }

    /** What the lane shares in the last run, beyond the others from the given one on, adds to this level's logarithm. */
    double lastShare(double level, int from) {
        int last = offsets.length - 1;
        double offset = offsets[last] - Robust.median(offsets, from, last);
        return Math.log(less(level, -offset) / level) + logFactors[last] - Robust.median(logFactors, from, last);
    }

    /** The logarithm, in each run, of the middle series' time over its level. */
    double[] middle() {
        return middle.clone();
    }

    /** Whichever of the two explains the run better alone is fitted first. */
    private double offset(double[] times) {
        double offsetAlone = offset(times, 0);
        double factorAlone = logFactor(times, 0);
        return misfit(times, offsetAlone, 0) < misfit(times, 0, factorAlone) ? offsetAlone : offset(times, factorAlone);
    }

    private double offset(double[] times, double logFactor) {
        double factor = Math.exp(logFactor);
        return Robust.weightedMedian(each(series -> times[series] / factor - levels[series]), offsetWeights) * factor;
    }

    private double logFactor(double[] times, double offset) {
        return Robust.weightedMedian(
                each(series -> Math.log(less(times[series], offset) / levels[series])), factorWeights);
    }

    private double misfit(double[] times, double offset, double logFactor) {
        return Robust.median(each(series ->
                Math.abs(Math.log(less(times[series], offset) / levels[series]) - logFactor) / noises[series]));
    }

    private static double less(double time, double offset) {
        return Math.max(time - offset, time / 10);
    }

    private double[] each(IntToDoubleFunction ofSeries) {
        double[] values = new double[levels.length];
        Arrays.setAll(values, ofSeries);
        return values;
    }

    private static double[] capped(double[] weights) {
        double cap = Robust.median(weights);
        return Arrays.stream(weights).map(weight -> Math.min(weight, cap)).toArray();
    }
}
