package io.clpulse.query.questions;

import org.jspecify.annotations.Nullable;

/**
 * Where a program was when it crashed or ran out of time.
 *
 * @param test null outside any test
 * @param iteration null for what is no verdict
 * @param apiCall the OpenCL call in progress
 * @param count how many executions ended just there
 */
public record StoredStack(
        @Nullable String test,
        @Nullable String subtest,
        @Nullable Long iteration,
        @Nullable String message,
        @Nullable String apiCall,
        @Nullable String stack,
        long count) {}
