package io.clpulse.executor.piglit;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * A tolerance for half, float or double.
 *
 * @param most what the file states, in ulp or else as an absolute difference
 * @param piglitUlps what piglit makes of it, unsigned
 */
record FloatTolerance(Scalar scalar, double most, boolean inUlps, long piglitUlps) implements Tolerance {
    private static final int FLOAT_ULPS_IN_A_HALF_ULP = 8192;

    static FloatTolerance ulps(Scalar scalar, long count) {
        return new FloatTolerance(scalar, count < 0 ? 0x1p64 : (double) count, true, count);
    }

    /** Piglit takes the float's bit pattern for a number of ulp. */
    static FloatTolerance absolute(Scalar scalar, double difference) {
        long pattern = Integer.toUnsignedLong(Float.floatToRawIntBits((float) difference));
        return new FloatTolerance(scalar, difference, difference == 0, pattern);
    }

    @Override
    public boolean piglitAccepts(long literal, long actual) {
        long expected = scalar.bitsOf(literal);
        return switch (scalar) {
            case HALF ->
                piglitAcceptsFloat(
                        Halves.widenAsPiglit(expected),
                        Halves.widenAsPiglit(actual),
                        (int) piglitUlps * FLOAT_ULPS_IN_A_HALF_ULP);
            case FLOAT ->
                piglitAcceptsFloat(
                        (float) scalar.floating(expected), (float) scalar.floating(actual), (int) piglitUlps);
            default -> piglitAcceptsDouble(scalar.floating(expected), scalar.floating(actual), piglitUlps);
        };
    }

    @Override
    public boolean accepts(long literal, long actual) {
        return error(literal, actual) <= most;
    }

    @Override
    public double error(long literal, long actual) {
        long expected = scalar.bitsOf(literal);
        double wanted = scalar.floating(expected);
        double got = scalar.floating(actual);
        // The literal counts too: piglit turns a half's infinity negative, which is no fault of the device's.
        if (isSame(wanted, got) || isSame(Double.longBitsToDouble(literal), got)) {
            return 0;
        }
        if (!Double.isFinite(wanted) || !Double.isFinite(got)) {
            return Double.POSITIVE_INFINITY;
        }
        return Math.abs(got - wanted) / (inUlps ? ulp(expected) : 1);
    }

    @Override
    public String describe(double error) {
        if (!Double.isFinite(error)) {
            return "infinite";
        }
        BigDecimal rounded = new BigDecimal(error, new MathContext(9)).stripTrailingZeros();
        return (Math.abs(rounded.scale()) < 10 ? rounded.toPlainString() : rounded.toString()) + (inUlps ? " ulp" : "");
    }

    /** A NaN with a payload that no computation gives, or an unlikely number where NaN is expected. */
    @Override
    public long poison(long literal) {
        boolean expectsNan = Double.isNaN(scalar.floating(scalar.bitsOf(literal)));
        return switch (scalar) {
            case HALF -> expectsNan ? 0xa5a5 : 0x7ea5;
            case FLOAT -> expectsNan ? 0xa5a5a5a5L : 0x7fe5a5a5L;
            default -> expectsNan ? 0xa5a5a5a5a5a5a5a5L : 0x7ffda5a5a5a5a5a5L;
        };
    }

    @Override
    public String toString() {
        return describe(most);
    }

    private double ulp(long bits) {
        return switch (scalar) {
            case HALF -> Halves.ulp(bits);
            case FLOAT -> Math.ulp((float) scalar.floating(bits));
            default -> Math.ulp(scalar.floating(bits));
        };
    }

    /** At NaN, infinity and the largest number, the limit is NaN or infinite, and nothing exceeds it. */
    private static boolean piglitAcceptsFloat(float wanted, float got, int ulps) {
        if (isSame(wanted, got) || Integer.compareUnsigned(ulps, 1 << 24) >= 0) {
            return true;
        }
        float limit = (float) ulps * (Math.nextUp(Math.abs(wanted)) - Math.abs(wanted));
        return !(Math.abs(got - wanted) > limit || Float.isNaN(got));
    }

    private static boolean piglitAcceptsDouble(double wanted, double got, long ulps) {
        if (isSame(wanted, got) || Long.compareUnsigned(ulps, 1L << 53) >= 0) {
            return true;
        }
        double limit = (double) ulps * (Math.nextUp(Math.abs(wanted)) - Math.abs(wanted));
        return !(Math.abs(got - wanted) > limit || Double.isNaN(got));
    }

    private static boolean isSame(double wanted, double got) {
        return wanted == got || (Double.isNaN(wanted) && Double.isNaN(got));
    }
}
