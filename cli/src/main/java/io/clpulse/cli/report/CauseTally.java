package io.clpulse.cli.report;

import static java.util.Comparator.comparing;

import io.clpulse.processors.failures.FailureSignature;
import io.clpulse.query.questions.FailureGroup;
import io.clpulse.query.questions.FailureGroup.FailedTest;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.TestResult;
import io.clpulse.query.questions.TestResult.Standing;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Status;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Groups results by cause as they come, in bounded memory. Each mark has room of its own, so none crowds out the new. */
final class CauseTally {
    private static final int GROUPS_OF_A_MARK = 1000;
    private static final int TESTS_OF_A_MARK = 2000;

    private final Map<Mark, Map<Cause, Members>> groups = new EnumMap<>(Mark.class);
    private final Map<Mark, Integer> listed = new EnumMap<>(Mark.class);

    /** Results for whose causes there was no room. Each counts as a group. */
    private long ungrouped;

    private record Cause(Status status, FailureSignature signature) {}

    private static final class Members {
        final Mark mark;
        final Status status;
        final @Nullable String message;
        final @Nullable String location;
        final List<FailedTest> tests = new ArrayList<>();
        long testCount;
        long failures;

        Members(Mark mark, TestResult first) {
            this.mark = mark;
            this.status = first.standing().status();
            this.message = first.message();
            this.location = first.location();
        }

        FailureGroup group() {
            return new FailureGroup(
                    "", Names.of(status), message, location, mark, failures, testCount, tests, 0, 0, List.of());
        }
    }

    void add(TestResult result) {
        Standing standing = result.standing();
        Mark mark = Objects.requireNonNullElse(standing.mark(), standing.failsRun() ? Mark.NEW : Mark.KNOWN);
        Map<Cause, Members> causes = groups.computeIfAbsent(mark, key -> new LinkedHashMap<>());
        Cause cause = new Cause(standing.status(), FailureSignature.of(result.message(), result.location()));
        if (causes.size() >= GROUPS_OF_A_MARK && !causes.containsKey(cause)) {
            ungrouped++;
            return;
        }
        Members members = causes.computeIfAbsent(cause, key -> new Members(mark, result));
        members.testCount++;
        members.failures += Math.max(1, result.failures());
        if (members.tests.isEmpty() || listed.merge(mark, 1, Integer::sum) <= TESTS_OF_A_MARK) {
            members.tests.add(new FailedTest(
                    result.test(),
                    result.subtest(),
                    mark,
                    result.reason(),
                    explanation(result),
                    null,
                    result.failures(),
                    result.failedIterations(),
                    result.rerun()));
        }
    }

    /** New ones first, then the largest. */
    Found<FailureGroup> first(int limit) {
        List<Members> all = groups.values().stream()
                .flatMap(causes -> causes.values().stream().sorted(comparing(members -> -members.failures)))
                .toList();
        return new Found<>(all.stream().limit(limit).map(Members::group).toList(), all.size() + ungrouped);
    }

    /** Without a judgement, the run's own outcome still excuses some failures. */
    private static @Nullable String explanation(TestResult result) {
        Standing standing = result.standing();
        if (result.explanation() != null || standing.failsRun() || Statuses.isUnfinished(standing.status())) {
            return result.explanation();
        }
        if (standing.status() == Status.EXPECTED_FAIL) {
            return "the baseline expects it";
        }
        return standing.flaky() ? "it passed on a retry, or a flake list names it" : "a flake list names it";
    }
}
