package io.clpulse.executor.run;

import io.clpulse.executor.framework.TestCase;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A test that a command could run.
 *
 * @param id its place among all that the command named, from 0, whatever is filtered out
 * @param file null for a built-in test
 */
public record Entry(
        int id, String suite, TestCase test, @Nullable Path file) {}
