package io.clpulse.executor.rerun;

/** Knows what a run should execute again before it ends. */
@FunctionalInterface
public interface RerunAdvisor {
    RerunAdvisor NONE = () -> RerunPlan.NOTHING;

    /** Called at most once, when the run's tests and retries are done and all their events have been emitted. */
    RerunPlan advise();
}
