package io.clpulse.executor.framework;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What a test or subtest found. */
public record TestOutcome(
        Kind kind, @Nullable String message, @Nullable String location) implements Serializable {
    public static final TestOutcome PASS = new TestOutcome(Kind.PASS, null, null);

    /**
     * LENIENT_PASS is a pass that an honest comparison would fail. BROKEN is a failure of the test itself, which says
     * nothing of the device and so is never an expected one.
     */
    public enum Kind {
        PASS,
        LENIENT_PASS,
        FAIL,
        BROKEN,
        SKIP,
        MISSING_ASSET
    }

    public static TestOutcome of(Kind kind, String message) {
        return new TestOutcome(kind, message, null);
    }

    public boolean passed() {
        return kind == Kind.PASS || kind == Kind.LENIENT_PASS;
    }

    /** The same result, placed here unless it has a place already. */
    public TestOutcome at(@Nullable String fallback) {
        return location != null ? this : new TestOutcome(kind, message, fallback);
    }
}
