package io.clpulse.processors.timing;

import java.util.Arrays;

/**
 * A series whose first execution on a change was above its bar. All values are times, where more is slower.
 *
 * @param level its typical time before the change
 * @param bar what three or more executions must pass
 * @param barForTwo what each must pass when there are only two
 * @param leap the first execution is so slow that it needs no other
 */
public record Suspect(double level, double first, double bar, double barForTwo, boolean leap) {
    /** The further executions that settle it. */
    public static final int RERUNS = 4;

    /** Whether its executions show that it is slower. Of five, one may be under the bar. */
    public boolean isConfirmedBy(double[] further) {
        if (further.length < 2) {
            return further.length == 0 ? leap : Math.min(first, further[0]) > barForTwo;
        }
        return Arrays.stream(further).filter(time -> time <= bar).count() <= further.length / RERUNS;
    }

    /** The median of all its executions. */
    public double typical(double[] further) {
        double[] all = Arrays.copyOf(further, further.length + 1);
        all[further.length] = first;
        return Robust.median(all);
    }

    /** How many times as far from its level it was as its bar is. */
    public double strength() {
        return Math.log(first / level) / Math.log(bar / level);
    }
}
