package io.clpulse.executor.source;

/** One thing that a plan runs. */
public sealed interface PlanEntry permits CommandEntry, ProgramEntry {
    String name();

    /**
     * As a part of a larger plan.
     *
     * @param prefix for its name
     * @param scope keeps its source's fixtures apart from those of other sources; locks stay shared
     * @param outer variables that its own outrank
     */
    PlanEntry within(String prefix, String scope, Variables outer);
}
