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
    private static final int FEWEST_RUNS_BEFORE = 5;
    private static final int MOST_RUNS_AFTER = 24;

    /** A step must be this many standard deviations, because successive runs are not independent. */
    private static final double SIGMAS = 2.5;

    /** Less than this between the latest values and the early ones is not worth a search. */
    private static final double SIGMAS_TO_LOOK = 1.5;

    /** The chance of a false step in a whole lane that ranks may leave. */
    private static final double CHANCE = 2e-3;

    /** A young lane has too few runs for ranks to prove anything, so a wide gap needs less of them. */
    private static final double CHANCE_WITH_GAP = 0.4;

    private static final double GAP_IN_RANGES = 1.5;
    private static final int SMALLEST_LANE = 100;

    /**
     * Looks at the runs from the given one on. NaN is a run without a value.
     *
     * @param laneSize the number of series that are searched like this one: the more, the more proof each needs
     */
    static Optional<Split> latest(double[] logarithms, int from, Precision precision, int laneSize) {
        int[] runs = IntStream.range(from, logarithms.length)
                .filter(run -> !Double.isNaN(logarithms[run]))
                .toArray();
        if (runs.length < FEWEST_RUNS_BEFORE + precision.fewestRuns()) {
            return Optional.empty();
        }
        double[] values =
                Arrays.stream(runs).mapToDouble(run -> logarithms[run]).toArray();
        int earliest = Math.max(FEWEST_RUNS_BEFORE, values.length - MOST_RUNS_AFTER);
        double smallest = Math.log(precision.smallestRatio());
        double noise = Robust.noise(logarithms);
        double lately = Robust.median(values, values.length - precision.fewestRuns(), values.length)
                - Robust.median(values, 0, earliest);
        if (Math.abs(lately) < Math.max(smallest, SIGMAS_TO_LOOK * noise)) {
            return Optional.empty();
        }
        double direction = Math.signum(lately);
        double[] rising = Arrays.stream(values).map(value -> direction * value).toArray();
        int split = bestSplit(rising, earliest - 1, noise);
        double rise = Robust.median(rising, split, rising.length) - Robust.median(rising, 0, split);
        if (split < earliest || rising.length - split < precision.fewestRuns() || rise < smallest) {
            return Optional.empty();
        }
        double chance = RankTest.chanceOfRise(rising, split) * Math.max(SMALLEST_LANE, laneSize);
        double spread = Math.max(noise, Robust.MAD_TO_SIGMA * Robust.median(deviations(rising, split)));
        boolean proved =
                rise >= SIGMAS * spread && chance <= (hasWideGap(rising, split, precision) ? CHANCE_WITH_GAP : CHANCE);
        return proved ? Optional.of(new Split(runs[split], direction * rise)) : Optional.empty();
    }

    /**
     * Where two levels fit best under Cauchy's loss, which spikes do not sway. The latest of equally good places, so
     * that a step must prove itself.
     */
    private static int bestSplit(double[] values, int earliest, double noise) {
        int best = values.length - 1;
        double leastCost = Double.POSITIVE_INFINITY;
        for (int split = values.length - 1; split >= earliest; split--) {
            double cost = 0;
            for (double deviation : deviations(values, split)) {
                cost += Robust.loss(deviation, noise);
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

    private static boolean hasWideGap(double[] values, int split, Precision precision) {
        var before = Arrays.stream(values, 0, split).summaryStatistics();
        double gap = Arrays.stream(values, split, values.length).min().orElseThrow() - before.getMax();
        return gap >= Math.max(Math.log(precision.obviousRatio()), GAP_IN_RANGES * (before.getMax() - before.getMin()));
    }
}
