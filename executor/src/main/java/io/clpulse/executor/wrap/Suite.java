package io.clpulse.executor.wrap;

import java.util.List;

/**
 * The tests that a command runs.
 *
 * @param times how often the command runs each
 * @param disabled those that the command only names
 */
record Suite(List<String> tests, int times, Harness.Selector selector, List<String> disabled) {
    Suite(List<String> tests, int times, Harness.Selector selector) {
        this(tests, times, selector, List.of());
    }
}
