package io.clpulse.executor.piglit;

import java.util.Locale;

/** The greatest difference allowed, unsigned. */
record IntegerTolerance(Scalar scalar, long most) implements Tolerance {
    private static final long POISON = 0xa5a5a5a5a5a5a5a5L;

    @Override
    public boolean piglitAccepts(long literal, long actual) {
        return accepts(literal, actual);
    }

    @Override
    public boolean accepts(long literal, long actual) {
        return Long.compareUnsigned(difference(literal, actual), most) <= 0;
    }

    @Override
    public double error(long literal, long actual) {
        long difference = difference(literal, actual);
        return difference >= 0 ? (double) difference : (double) difference + 0x1p64;
    }

    @Override
    public String describe(double error) {
        return String.format(Locale.ROOT, error < 0x1p53 ? "%.0f" : "%.3g", error);
    }

    @Override
    public long poison(long literal) {
        if (!accepts(literal, scalar.truncate(POISON))) {
            return scalar.truncate(POISON);
        }
        long least = scalar.isSigned() ? 1L << (scalar.bytes() * Byte.SIZE - 1) : 0;
        return accepts(literal, least) ? scalar.truncate(least - 1) : least;
    }

    @Override
    public String toString() {
        return Long.toUnsignedString(most);
    }

    private long difference(long literal, long actual) {
        long wanted = scalar.integer(scalar.bitsOf(literal));
        long got = scalar.integer(actual);
        boolean above = scalar.isSigned() ? got > wanted : Long.compareUnsigned(got, wanted) > 0;
        return above ? got - wanted : wanted - got;
    }
}
