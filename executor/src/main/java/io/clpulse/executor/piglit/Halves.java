package io.clpulse.executor.piglit;

/** Half-precision numbers. Piglit converts them with faults that its verdicts depend on. */
final class Halves {
    private static final int MANTISSA_BITS = 10;
    private static final int MANTISSA = 0x3ff;
    private static final int SPECIAL = 0x1f;
    private static final int SIGN = 0x8000;

    private Halves() {}

    /** Truncates with no range check, so infinity and NaN turn negative and subnormals turn to nonsense. */
    static long narrowAsPiglit(double value) {
        long bits = Double.doubleToRawLongBits(value);
        long biased = (bits >>> 52) & 0x7ff;
        long exponent = biased == 0 || biased == 0x7ff ? biased : biased - 1008;
        return (((bits >>> 48) & SIGN) | (exponent << MANTISSA_BITS) | ((bits >>> 42) & MANTISSA)) & 0xffff;
    }

    /** Right, except that a subnormal half becomes a subnormal float. */
    static float widenAsPiglit(long half) {
        if (exponent(half) != 0) {
            return widen(half);
        }
        return Float.intBitsToFloat((int) (((half & SIGN) << 16) | ((half & MANTISSA) << 13)));
    }

    static float widen(long half) {
        int exponent = exponent(half);
        int mantissa = (int) (half & MANTISSA);
        float magnitude;
        if (exponent == SPECIAL) {
            magnitude = mantissa == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
        } else {
            magnitude = (exponent == 0 ? mantissa : mantissa | (1 << MANTISSA_BITS)) * ulp(half);
        }
        return (half & SIGN) == 0 ? magnitude : -magnitude;
    }

    static float ulp(long half) {
        return Math.scalb(1f, Math.max(exponent(half), 1) - 15 - MANTISSA_BITS);
    }

    private static int exponent(long half) {
        return (int) (half >>> MANTISSA_BITS) & SPECIAL;
    }
}
