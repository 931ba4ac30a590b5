package io.clpulse.cli.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.clpulse.cli.delivery.Delivery;
import io.clpulse.cli.delivery.FailedParts;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.executor.explain.RedTest;
import io.clpulse.processors.failures.FailureSignature;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummaries;
import io.clpulse.schemas.avro.TestSummary;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The failures of an open run that are worth explaining. None that a baseline expects is. */
public final class RunFailures {
    private final SessionRun run;
    private final Delivery delivery;

    /** Without a location, a message such as "exited with status 1" is one cause only within its program. */
    private record SameCause(
            Status status,
            FailureSignature signature,
            @Nullable String within) {
        static SameCause of(TestSummary failure) {
            String within =
                    failure.getMessage() == null ? failure.getTest() : requireNonNullElse(failure.getProgram(), "");
            return new SameCause(
                    failure.getStatus(),
                    FailureSignature.of(failure.getMessage(), failure.getLocation()),
                    failure.getLocation() == null ? within : null);
        }
    }

    RunFailures(SessionRun run, Delivery delivery) {
        this.run = run;
        this.delivery = delivery;
    }

    /**
     * Every test that failed, if only once.
     *
     * @param program the name under which a failure outside tests goes; null where that is a verdict
     */
    public List<RedTest> all(@Nullable String program) {
        List<Summary> parts = FailedParts.of(run.snapshot());
        return withOutside(failures(parts).map(RunFailures::red).toList(), parts, program);
    }

    /** As {@link #all}, but only the first test of each cause that fails the run and that history does not excuse. */
    public List<RedTest> newCauses(@Nullable String program) {
        if (!run.hasFailed()) {
            return List.of();
        }
        List<Summary> parts = FailedParts.of(run.snapshot());
        Set<String> excused = excused(parts);
        Set<String> failing = tests(parts)
                .filter(TestSummary::getFailsRun)
                .map(TestSummary::getTest)
                .collect(toSet());
        Set<SameCause> seen = new HashSet<>();
        List<RedTest> first = failures(parts)
                .filter(failure -> failing.contains(failure.getTest()) && !excused.contains(failure.getTest()))
                .filter(failure -> seen.add(SameCause.of(failure)))
                .map(RunFailures::red)
                .toList();
        return withOutside(first, parts, program);
    }

    private Set<String> excused(List<Summary> parts) {
        try {
            return delivery.reruns(parts).excused();
        } catch (EnvironmentException | InputException e) {
            Terminal.warn("Every failure is explained as if it were new: " + Problems.reason(e));
            return Set.of();
        }
    }

    /** One for each test: its own, unless only a subtest's says how it failed. */
    private static Stream<TestSummary> failures(List<Summary> parts) {
        Map<String, TestSummary> byTest = new LinkedHashMap<>();
        tests(parts)
                .filter(test -> Statuses.isUnexpectedFailure(test.getStatus()))
                .forEach(test -> byTest.merge(
                        test.getTest(),
                        test,
                        (first, next) -> next.getSubtest() == null && next.getStatus() != Status.FAIL ? next : first));
        return byTest.values().stream();
    }

    private static Stream<TestSummary> tests(List<Summary> parts) {
        return payloads(parts, TestSummaries.class).flatMap(batch -> batch.getTests().stream());
    }

    private static List<RedTest> withOutside(List<RedTest> tests, List<Summary> parts, @Nullable String program) {
        if (program == null || tests.stream().anyMatch(test -> test.test().equals(program))) {
            return tests;
        }
        Stream<RedTest> outside = payloads(parts, RunSummary.class)
                .flatMap(summary -> summary.getNotices().stream())
                .filter(notice -> notice.getSeverity() == Severity.FAILURE && notice.getTest() == null)
                .limit(1)
                .map(notice -> new RedTest(
                        program, notice.getMessage().contains("at the timeout") ? Status.TIMEOUT : Status.FAIL, false));
        return Stream.concat(tests.stream(), outside).toList();
    }

    private static <T> Stream<T> payloads(List<Summary> parts, Class<T> type) {
        return parts.stream().map(Summary::getPayload).filter(type::isInstance).map(type::cast);
    }

    private static RedTest red(TestSummary failure) {
        return new RedTest(failure.getTest(), failure.getStatus(), failure.getFlaky());
    }
}
