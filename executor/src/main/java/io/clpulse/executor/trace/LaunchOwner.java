package io.clpulse.executor.trace;

import org.jspecify.annotations.Nullable;

/**
 * The execution of a test or subtest that a launch belongs to.
 *
 * @param wholeProgram the test is the program itself, so it owns a launch wherever that falls in the output
 */
public record LaunchOwner(@Nullable String test, @Nullable String subtest, int iteration, boolean wholeProgram) {
    /** Outside any test, or in one that cannot be told. */
    public static final LaunchOwner NONE = new LaunchOwner(null, null, 1, false);
}
