package io.clpulse.query.questions;

import org.jspecify.annotations.Nullable;

/**
 * Some launches of a run.
 *
 * @param outsideTests only those that belong to no test
 * @param search words in their kernel, command or sizes
 * @param order oldest, which is the default, newest, slowest or failed
 */
public record LaunchChoice(
        ExecutionFilter executions,
        boolean outsideTests,
        @Nullable String search,
        @Nullable String order) {}
