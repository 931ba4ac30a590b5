package io.clpulse.executor.trace;

/** Records nothing but the reason, so that nobody takes the run for one without launches. */
record NoTrace(String reason) implements Trace {
    @Override
    public void tally(TraceTally tally) {
        tally.addObstacle(reason);
    }
}
