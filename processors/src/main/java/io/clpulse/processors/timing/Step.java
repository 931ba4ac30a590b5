package io.clpulse.processors.timing;

/**
 * A lasting change in a series.
 *
 * @param index the first run at the new level
 * @param before the typical value before it
 * @param after the typical value from it on
 */
public record Step(int index, double before, double after) {
    public double ratio() {
        return after / before;
    }
}
