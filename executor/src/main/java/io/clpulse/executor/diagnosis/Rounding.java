package io.clpulse.executor.diagnosis;

import io.clpulse.executor.piglit.Scalar;
import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * How far two correct results of one launch may be apart.
 *
 * @param summed the sum of the magnitudes that atomics may add up in any order; else 0
 * @param pixels whether the memory is an image's, into which a device may round in any direction
 */
record Rounding(Precision precision, double summed, boolean pixels) {
    private static final int SAMPLED = 1024;

    /** Of a kernel's arithmetic. */
    enum Precision {
        INTEGER,
        STANDARD,
        /** Fast math, native_ functions, or a sum in any order. */
        RELAXED,
        /** A GPU's sampler weighs pixels with 8 bits. */
        FILTERED
    }

    /** An error is measured against the value, and near zero against the median of these slots. */
    Margin margin(Scalar scalar, byte[] expected, BitSet slots) {
        if (precision == Precision.INTEGER) {
            return Margin.EXACT;
        }
        if (!scalar.isFloating()) {
            return new Margin(1, 0);
        }
        ByteBuffer values = Slots.view(expected);
        double[] sizes = Slots.some(slots, SAMPLED)
                .mapToDouble(slot -> Math.abs(scalar.floating(scalar.get(values, slot))))
                .filter(size -> size > 0 && Double.isFinite(size))
                .sorted()
                .toArray();
        double relative = relative(scalar == Scalar.DOUBLE && areFloats(sizes) ? Scalar.FLOAT : scalar);
        double median = sizes.length == 0 ? 0 : sizes[(sizes.length - 1) / 2];
        return new Margin(Math.max(relative * (median + summed / 256), smallestNormal(scalar)), relative);
    }

    /** A last rounding decides whether a result overflows, and relaxed math promises nothing that is not finite. */
    boolean excusesNonFinite(Scalar scalar, long expected, long got) {
        if (!scalar.isFloating() || precision == Precision.INTEGER) {
            return false;
        }
        double wanted = scalar.floating(expected);
        double value = scalar.floating(got);
        if (Double.isFinite(wanted) && Double.isFinite(value)) {
            return false;
        }
        double edge = largest(scalar) * (1 - relative(scalar));
        return (precision != Precision.STANDARD && !Double.isFinite(wanted))
                || (Math.signum(wanted) == Math.signum(value) && Math.min(Math.abs(wanted), Math.abs(value)) >= edge);
    }

    private double relative(Scalar scalar) {
        if (precision == Precision.FILTERED || scalar == Scalar.HALF) {
            return 0x1p-7;
        }
        if (precision == Precision.RELAXED) {
            return scalar == Scalar.FLOAT ? 0x1p-10 : 0x1p-20;
        }
        return scalar == Scalar.FLOAT ? 0x1p-15 : 0x1p-40;
    }

    /** Then they were computed as floats, unless they are whole numbers. */
    private static boolean areFloats(double[] sizes) {
        boolean fractions = false;
        for (double size : sizes) {
            if ((float) size != size) {
                return false;
            }
            fractions |= size != Math.rint(size);
        }
        return fractions;
    }

    static double smallestNormal(Scalar scalar) {
        return switch (scalar) {
            case HALF -> 0x1p-14;
            case FLOAT -> Float.MIN_NORMAL;
            default -> Double.MIN_NORMAL;
        };
    }

    private static double largest(Scalar scalar) {
        return switch (scalar) {
            case HALF -> 65_504;
            case FLOAT -> Float.MAX_VALUE;
            default -> Double.MAX_VALUE;
        };
    }
}
