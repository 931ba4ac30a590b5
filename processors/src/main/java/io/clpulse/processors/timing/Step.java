package io.clpulse.processors.timing;

/**
 * A lasting change in a series.
 *
 * @param index the first run at the new level
 * @param before the typical value before it
 * @param after the typical value from it on
 */
public record Step(int index, double before, double after) {
    /** Noise blurs where a step began, so steps this many runs apart are one. */
    public static final int BLUR_RUNS = 2;

    public double ratio() {
        return after / before;
    }
}
