package io.clpulse.executor.piglit;

/** How far a component may be from its literal, as piglit judges it and as the file's words say. */
sealed interface Tolerance permits IntegerTolerance, FloatTolerance {
    boolean piglitAccepts(long literal, long actual);

    boolean accepts(long literal, long actual);

    /** The distance in this tolerance's unit. Infinite where only one side is a finite number. */
    double error(long literal, long actual);

    /** An error with its unit. */
    String describe(double error);

    /** Bits that stand out as never written, and that are wrong for this literal wherever any are. */
    long poison(long literal);

    static Tolerance none(Scalar scalar) {
        return scalar.isFloating() ? FloatTolerance.ulps(scalar, 0) : new IntegerTolerance(scalar, 0);
    }
}
