package io.clpulse.processors.flakiness;

/** What a test's history says about it now. */
public enum TestClass {
    /** It has never failed. */
    STABLE,
    /** It passes and fails with no change to explain it. */
    FLAKY,
    /** It fails every time, for longer than its flakiness explains. */
    BROKEN,
    /** It was broken or flaky, and now passes. */
    FIXED
}
