package io.clpulse.query.questions;

import org.jspecify.annotations.Nullable;

/**
 * The results to list. Null means any.
 *
 * @param search a text in their names or messages
 * @param level test or subtest
 */
public record ResultFilter(
        @Nullable String search,
        @Nullable String status,
        @Nullable String level) {}
