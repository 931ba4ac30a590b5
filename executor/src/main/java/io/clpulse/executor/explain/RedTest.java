package io.clpulse.executor.explain;

import io.clpulse.schemas.avro.Status;

/**
 * A failure to explain.
 *
 * @param test its whole name; the program's or the entry's for a failure outside tests
 * @param flaky it also passed in the run
 */
public record RedTest(String test, Status status, boolean flaky) {}
