package io.clpulse.processors.timing;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A significant step near the end of a series of logarithms.
 *
 * @param run the first run at the new level
 * @param shift from the median before to the median after
 */
record Split(int run, double shift) {
    static final int FEWEST_RUNS_BEFORE = 5;
    private static final int MOST_RUNS_AFTER = 16;
    private static final double CHANCE = 2e-5;
    private static final double SIGMAS = 2.5;
    private static final double GAP_IN_RANGES = 1.5;

    /** Looks at the runs from the given one on. NaN is a run without a value. */
    static Optional<Split> latest(double[] logarithms, int from, Precision precision) {
        int[] runs = IntStream.range(from, logarithms.length)
                .filter(run -> !Double.isNaN(logarithms[run]))
                .toArray();
        if (runs.length < FEWEST_RUNS_BEFORE + precision.fewestRuns()) {
            return Optional.empty();
        }
        double[] values =
                Arrays.stream(runs).mapToDouble(run -> logarithms[run]).toArray();
        double lately = Robust.median(values, values.length - precision.fewestRuns(), values.length)
                - Robust.median(values, 0, Math.max(FEWEST_RUNS_BEFORE, values.length - MOST_RUNS_AFTER));
        if (Math.abs(lately) < Math.max(Math.log(precision.smallestRatio()), 1.5 * Robust.noise(values))) {
            return Optional.empty();
        }
        double direction = Math.signum(lately);
        double[] rising = Arrays.stream(values).map(value -> direction * value).toArray();
        int split = bestSplit(rising);
        double rise = Robust.median(rising, split, rising.length) - Robust.median(rising, 0, split);
        boolean found = rising.length - split >= precision.fewestRuns()
                && rise >= Math.log(precision.smallestRatio())
                && (isObvious(rising, split, precision) || isSignificant(rising, split, rise));
        return found ? Optional.of(new Split(runs[split], direction * rise)) : Optional.empty();
    }

    /** Where two levels fit best. The latest of equally good places, so that a step must prove itself. */
    private static int bestSplit(double[] values) {
        int best = values.length - 1;
        double scale = Math.pow(2 * Math.max(Robust.noise(values), 0.002), 2);
        double leastCost = Double.POSITIVE_INFINITY;
        for (int split = values.length - 1; split >= FEWEST_RUNS_BEFORE; split--) {
            double cost = 0;
            for (double deviation : deviations(values, split)) {
                cost += Math.log1p(deviation * deviation / scale);
            }
            if (cost < leastCost) {
                best = split;
                leastCost = cost;
            }
        }
        return best;
    }

    private static double[] deviations(double[] values, int split) {
        double before = Robust.median(values, 0, split);
        double after = Robust.median(values, split, values.length);
        double[] deviations = new double[values.length];
        Arrays.setAll(deviations, index -> Math.abs(values[index] - (index < split ? before : after)));
        return deviations;
    }

    private static boolean isSignificant(double[] values, int split, double rise) {
        double spread = Robust.MAD_TO_SIGMA * Robust.median(deviations(values, split));
        return rise >= SIGMAS * Math.max(spread, Robust.noise(values))
                && RankTest.chanceOfRise(values, split) <= CHANCE;
    }

    /** A young lane has too few runs for ranks to prove anything. */
    private static boolean isObvious(double[] values, int split, Precision precision) {
        var before = Arrays.stream(values, 0, split).summaryStatistics();
        double gap = Arrays.stream(values, split, values.length).min().orElseThrow() - before.getMax();
        return gap >= Math.max(Math.log(precision.obviousRatio()), GAP_IN_RANGES * (before.getMax() - before.getMin()));
    }
}
