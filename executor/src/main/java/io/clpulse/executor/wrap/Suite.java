package io.clpulse.executor.wrap;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tests that a command runs.
 *
 * @param times how often the command runs each
 * @param selection the filter or shard that the command gives, if any
 */
record Suite(List<String> tests, int times, @Nullable String selection, Harness.Selector selector) {}
