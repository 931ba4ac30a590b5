package io.clpulse.query.questions;

import java.util.List;

/**
 * Some tests with their classes, and how many there are.
 *
 * @param tests flaky ones first, the surest to fail at the top; then broken, fixed and stable ones
 * @param matching the number of tests and subtests in the classes asked for, listed or not
 * @param flakyTests the number of flaky tests, subtests aside
 * @param brokenTests the number of broken tests, subtests aside
 * @param allTests the number of tests of any class, subtests aside
 * @param runs the number of runs behind the answer
 */
public record ClassifiedTests(
        List<ClassifiedTest> tests, long matching, long flakyTests, long brokenTests, long allTests, int runs) {}
