package io.clpulse.executor.wrap;

import java.util.List;

/**
 * The tests that a command runs.
 *
 * @param times how often the command runs each
 */
record Suite(List<String> tests, int times, Harness.Selector selector) {}
