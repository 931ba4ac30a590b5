package io.clpulse.processors.timing;

import java.util.Arrays;

/** Statistics that a few wild values do not move. NaN is a missing value, and the answer when all are missing. */
final class Robust {
    /** Turns a median absolute deviation into the standard deviation of a normal distribution. */
    static final double MAD_TO_SIGMA = 1.4826;

    private static final double DECILE_IN_SIGMAS = 1.2816;
    private static final double LEAST_NOISE = 0.002;

    private Robust() {}

    static double median(double[] values) {
        return median(values, 0, values.length);
    }

    static double median(double[] values, int from, int to) {
        double[] sorted = Arrays.copyOfRange(values, from, to);
        Arrays.sort(sorted);
        int count = sorted.length;
        while (count > 0 && Double.isNaN(sorted[count - 1])) {
            count--;
        }
        return count == 0 ? Double.NaN : (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    }

    /** The noise of a series, from the jumps between neighbours: a step is only one jump. */
    static double noise(double[] values) {
        double[] jumps = new double[values.length];
        double previous = Double.NaN;
        for (int index = 0; index < values.length; index++) {
            jumps[index] = Math.abs(values[index] - previous);
            previous = Double.isNaN(values[index]) ? previous : values[index];
        }
        return MAD_TO_SIGMA * median(jumps) / Math.sqrt(2);
    }

    /** Cauchy's loss for a logarithm this far from its level, which spikes do not sway. */
    static double loss(double deviation, double noise) {
        double scaled = deviation / (2 * Math.max(noise, LEAST_NOISE));
        return Math.log(1 + scaled * scaled);
    }

    /** The standard deviation that the slowest tenth suggests, which sees a second, slower mode. */
    static double upperSpread(double[] values) {
        double[] sorted =
                Arrays.stream(values).filter(Double::isFinite).sorted().toArray();
        double rank = 0.9 * (sorted.length - 1);
        int below = (int) rank;
        double decile = sorted[below] + (rank - below) * (sorted[(int) Math.ceil(rank)] - sorted[below]);
        return (decile - median(sorted)) / DECILE_IN_SIGMAS;
    }

    /** The standard deviation, from the median distance to the median. */
    static double spread(double[] values) {
        double median = median(values);
        return MAD_TO_SIGMA
                * median(Arrays.stream(values)
                        .map(value -> Math.abs(value - median))
                        .toArray());
    }

    /** The value with half the weight on either side; of two, the one nearer to zero. Zero when all are missing. */
    static double weightedMedian(double[] values, double[] weights) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        double[] sortedWeights = new double[values.length];
        double total = 0;
        for (int index = 0; index < values.length; index++) {
            if (!Double.isNaN(values[index])) {
                sortedWeights[Arrays.binarySearch(sorted, values[index])] += weights[index];
                total += weights[index];
            }
        }
        double below = 0;
        for (int index = 0; index < sorted.length && total > 0; index++) {
            below += sortedWeights[index];
            if (below > total * (sorted[index] < 0 ? 0.501 : 0.499)) {
                return sorted[index];
            }
        }
        return 0;
    }
}
