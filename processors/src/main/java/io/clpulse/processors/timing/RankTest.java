package io.clpulse.processors.timing;

/** The exact one-sided Mann-Whitney test. Hipparchus's exact form takes exponential time. */
final class RankTest {
    private RankTest() {}

    /** The chance that values in a random order put those from the split on so far above those before it. */
    static double chanceOfRise(double[] values, int split) {
        int halves = 0;
        for (int after = split; after < values.length; after++) {
            for (int before = 0; before < split; before++) {
                halves += 1 + Integer.signum(Double.compare(values[before], values[after]));
            }
        }
        return chanceOfAtMost((halves + 1) / 2, split, values.length - split);
    }

    /** The orders with each number of inversions are counted by the coefficients of a Gaussian binomial. */
    private static double chanceOfAtMost(int inversions, int before, int after) {
        double[] orders = new double[inversions + 1];
        orders[0] = 1;
        double allOrders = 1;
        for (int factor = 1; factor <= after; factor++) {
            for (int count = inversions; count >= before + factor; count--) {
                orders[count] -= orders[count - before - factor];
            }
            for (int count = factor; count <= inversions; count++) {
                orders[count] += orders[count - factor];
            }
            allOrders = allOrders * (before + factor) / factor;
        }
        double sum = 0;
        for (double count : orders) {
            sum += count;
        }
        return sum / allOrders;
    }
}
