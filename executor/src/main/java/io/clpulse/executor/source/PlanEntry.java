package io.clpulse.executor.source;

/** One thing that a plan runs. */
public sealed interface PlanEntry permits CommandEntry, ProgramEntry {
    String name();
}
