package io.clpulse.processors.flakiness;

/**
 * One test's executions in one run.
 *
 * @param retried some of them were retries of a failure
 * @param sameBuild the run tested the same build as the test's previous run, so no change explains a different result
 */
public record RunTally(int passes, int failures, boolean retried, boolean sameBuild) {
    public RunTally(int passes, int failures) {
        this(passes, failures, false, false);
    }
}
