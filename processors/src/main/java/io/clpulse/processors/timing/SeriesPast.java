package io.clpulse.processors.timing;

import java.util.Arrays;
import java.util.Optional;

/**
 * What the runs before the last say of a series, in logarithms.
 *
 * @param level its median since its last step
 * @param noise its standard deviation from run to run
 * @param runs the number of values behind the noise
 * @param lately the higher of its last value and the median of its last three
 */
record SeriesPast(double level, double noise, int runs, double lately) {
    private static final int FEWEST_RUNS = 5;
    private static final int LATEST_RUNS = 3;

    /** Empty with too few values. The level counts from the given run on. */
    static Optional<SeriesPast> of(double[] logarithms, int from) {
        double[] all = earlier(logarithms, 0);
        double[] current = earlier(logarithms, from);
        if (all.length < FEWEST_RUNS || current.length == 0) {
            return Optional.empty();
        }
        double noise = Math.max(Robust.noise(all), Math.max(Robust.spread(current), Robust.upperSpread(current)));
        double lately = Math.max(
                current[current.length - 1],
                Robust.median(current, Math.max(0, current.length - LATEST_RUNS), current.length));
        return Optional.of(new SeriesPast(Robust.median(current), noise, all.length, lately));
    }

    private static double[] earlier(double[] logarithms, int from) {
        return Arrays.stream(logarithms, from, logarithms.length - 1)
                .filter(Double::isFinite)
                .toArray();
    }
}
