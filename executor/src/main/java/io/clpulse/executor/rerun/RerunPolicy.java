package io.clpulse.executor.rerun;

import java.time.Duration;
import java.util.Set;

/**
 * Whom a run asks about reruns, and what it may spend on them.
 *
 * @param budget no rerun starts after this long; with zero, the advisor is not asked
 * @param inquest comes after the reruns, and has a budget of its own
 */
public record RerunPolicy(RerunAdvisor advisor, Duration budget, Inquest inquest) {
    public static final RerunPolicy OFF = new RerunPolicy(RerunAdvisor.NONE, Duration.ZERO);

    /** The most reruns of one test, whatever the advice. */
    public static final int MAX_EXECUTIONS = 20;

    public RerunPolicy(RerunAdvisor advisor, Duration budget) {
        this(advisor, budget, Inquest.NONE);
    }

    /** Asks the advisor and starts the clock, given the tests that have failed at some point of the run. */
    public RerunQueue start(Set<String> failed) {
        return new RerunQueue(budget.isZero() ? RerunPlan.NOTHING : advisor.advise(), failed, budget, System::nanoTime);
    }
}
