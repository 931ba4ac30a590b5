package io.clpulse.executor.framework;

/** Ends the test or subtest in progress with a result. */
public final class Abort extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final TestOutcome result;

    public Abort(TestOutcome result) {
        super(result.message(), null, false, false);
        this.result = result;
    }

    public static Abort fail(String message) {
        return new Abort(TestOutcome.of(TestOutcome.Kind.FAIL, message));
    }

    public static Abort broken(String message) {
        return new Abort(TestOutcome.of(TestOutcome.Kind.BROKEN, message));
    }

    public static Abort skip(String reason) {
        return new Abort(TestOutcome.of(TestOutcome.Kind.SKIP, reason));
    }

    public TestOutcome result() {
        return result;
    }
}
