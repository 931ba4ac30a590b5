package io.clpulse.query.questions;

import org.jspecify.annotations.Nullable;

/** The calls of one function by one test that returned one error. The test is null outside any. */
public record StoredApiError(@Nullable String test, String apiCall, long error, String errorName, long count) {}
