package io.clpulse.executor.diagnosis;

import io.clpulse.executor.piglit.Scalar;

/**
 * How far an element may be from what is expected. {@link #EXACT} wants the same bits. Any other also accepts a NaN
 * for a NaN or an infinity, and finite values with |got - expected| at most absolute + relative * |expected|.
 */
public record Margin(double absolute, double relative) {
    public static final Margin EXACT = new Margin(0, 0);

    public boolean isExact() {
        return absolute == 0 && relative == 0;
    }

    /** Takes the bits of two elements. */
    public boolean accepts(Scalar element, long expected, long got) {
        if (expected == got || isExact()) {
            return expected == got;
        }
        if (!element.isFloating()) {
            long gap = Math.abs(element.integer(got) - element.integer(expected));
            return gap >= 0 && gap <= absolute;
        }
        double wanted = element.floating(expected);
        double value = element.floating(got);
        if (!Double.isFinite(wanted) || !Double.isFinite(value)) {
            // An overflow gives an infinity where a multiply and an add are fused, and a NaN where they are not.
            return (Double.isNaN(wanted) && !Double.isFinite(value))
                    || (Double.isNaN(value) && !Double.isFinite(wanted));
        }
        return Math.abs(value - wanted) <= absolute + relative * Math.abs(wanted);
    }
}
