package io.clpulse.processors.flakiness;

import java.util.Set;

/**
 * One test's executions in one run.
 *
 * @param retried some of them were retries of a failure
 * @param sameCode the run tested the same code as the test's previous run, so no change explains a different result
 * @param causes those of its failures
 */
public record Executions(int passes, int failures, boolean retried, boolean sameCode, Set<Long> causes) {}
