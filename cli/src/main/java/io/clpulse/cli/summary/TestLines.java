package io.clpulse.cli.summary;

import io.clpulse.processors.run.FailureClues;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.avro.TestSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The summary's lines about single tests. */
final class TestLines {
    private static final int MOST_TESTS = 20;
    private static final int MOST_SUBTESTS = 5;
    private static final int MOST_MESSAGE_LINES = 6;
    private static final int MOST_ITERATIONS = 10;

    private TestLines() {}

    static List<String> failures(RunAggregate run) {
        Map<String, List<TestSummary>> byTest = run.tests()
                .filter(test -> test.getFailsRun() || Statuses.isUnfinished(test.getStatus()))
                .sorted(Comparator.comparing(test -> !test.getFailsRun()))
                .collect(Collectors.groupingBy(TestSummary::getTest, LinkedHashMap::new, Collectors.toList()));
        List<String> lines = new ArrayList<>();
        byTest.values().stream().limit(MOST_TESTS).forEach(parts -> addFailure(parts, run.evidence(), lines));
        addRest(byTest.size() - MOST_TESTS, lines);
        return lines;
    }

    static List<String> flaky(RunAggregate run) {
        List<TestSummary> flaky = run.tests()
                .filter(TestSummary::getFlaky)
                .sorted(Comparator.comparingInt(TestSummary::getFailures).reversed())
                .toList();
        List<String> lines = new ArrayList<>();
        for (TestSummary test : flaky.subList(0, Math.min(flaky.size(), MOST_TESTS))) {
            String iterations = test.getFailedIterations().stream()
                    .limit(MOST_ITERATIONS)
                    .map(String::valueOf)
                    .collect(Collectors.joining(", ", "", test.getFailures() > MOST_ITERATIONS ? ", ..." : ""));
            lines.add("%s: failed %d of %d, in iteration %s"
                    .formatted(
                            name(test.getTest(), test.getSubtest()),
                            test.getFailures(),
                            test.getExecutions(),
                            iterations));
        }
        addRest(flaky.size() - MOST_TESTS, lines);
        return lines;
    }

    /** Also those of tests that passed, which may have fallen back. */
    static List<String> failedBuilds(RunAggregate run) {
        List<String> lines = new ArrayList<>(run.evidence().firstFailedBuilds());
        addRest(run.evidence().failedBuilds() - lines.size(), lines);
        return lines;
    }

    private static String describe(KernelFinding finding) {
        return Names.of(finding.getKind())
                + (finding.getKernel() == null ? "" : " in kernel " + finding.getKernel())
                + ": " + finding.getSummary();
    }

    static String name(String test, @Nullable String subtest) {
        return subtest == null ? test : test + " / " + subtest;
    }

    private static void addFailure(List<TestSummary> parts, FailureClues evidence, List<String> lines) {
        List<TestSummary> subtests =
                parts.stream().filter(part -> part.getSubtest() != null).toList();
        TestSummary test = parts.stream()
                .filter(part -> part.getSubtest() == null)
                .findFirst()
                .orElse(parts.get(0));
        lines.add(Names.of(test.getStatus()) + " " + test.getTest());
        if (subtests.stream().noneMatch(subtest -> Objects.equals(subtest.getMessage(), test.getMessage()))) {
            addCause(test, "    ", lines);
        }
        for (TestSummary subtest : subtests.subList(0, Math.min(subtests.size(), MOST_SUBTESTS))) {
            lines.add("    " + Names.of(subtest.getStatus()) + " " + subtest.getSubtest());
            addCause(subtest, "        ", lines);
        }
        if (subtests.size() > MOST_SUBTESTS) {
            lines.add("    and %d more subtests".formatted(subtests.size() - MOST_SUBTESTS));
        }
        evidence.callAtDeathOf(test.getTest()).ifPresent(call -> lines.add("    during: " + call));
        evidence.findingOf(test.getTest()).ifPresent(finding -> lines.add("    finding: " + describe(finding)));
        if (test.getRerun() != null) {
            lines.add("    rerun: " + test.getRerun());
        }
    }

    private static void addCause(TestSummary test, String indent, List<String> lines) {
        String message = Objects.requireNonNullElse(test.getMessage(), "");
        if (test.getLocation() != null && !message.contains(test.getLocation())) {
            lines.add(indent + "at " + test.getLocation());
        }
        message.lines()
                .filter(line -> !line.isBlank())
                .limit(MOST_MESSAGE_LINES)
                .forEach(line -> lines.add(indent + line));
    }

    static void addRest(int hidden, List<String> lines) {
        if (hidden > 0) {
            lines.add("and %d more: see 'clpulse report'".formatted(hidden));
        }
    }
}
