package io.clpulse.cli.questions;

/** A part of a run's report that is a table of its own. */
enum ReportSection {
    GROUPS,
    TIMING,
    TESTS,
    KERNEL_FINDINGS,
    STACKS,
    BUILDS,
    API_ERRORS
}
