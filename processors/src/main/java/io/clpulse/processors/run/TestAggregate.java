package io.clpulse.processors.run;

import io.clpulse.processors.failures.FailureSignature;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.FailureText;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestSummary;
import io.clpulse.schemas.avro.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The executions of one test or subtest. A run can have a million of these, so most fields start out empty. */
final class TestAggregate {
    private static final int MOST_FAILED_ITERATIONS = 100;
    /** A test with more causes than this has one that history does not know, which is all that they are kept for. */
    static final int MOST_CAUSES = 8;

    private Status status = Status.DISABLED;
    private int executions;
    private int passes;
    private int failures;
    private int retries;
    private boolean declaredFlake;
    private long resolutionNs;
    private @Nullable Distribution durationsNs;
    private @Nullable List<Long> rerunDurationsNs;
    private @Nullable Cause cause;
    private @Nullable Failures failed;

    /** What its failures were, and in which programs. */
    private static final class Failures {
        final List<Integer> iterations = new ArrayList<>(1);
        final Map<Long, FailureText> causes = new LinkedHashMap<>(2);
        final Set<@Nullable String> programs = new LinkedHashSet<>(2);

        @Nullable
        String arguments;
    }

    void add(Verdict verdict) {
        Status added = verdict.getStatus();
        if (executions == 0 || Statuses.worse(status, added) != status) {
            status = added;
            cause = Cause.of(verdict);
        }
        executions++;
        retries += verdict.getRetry() ? 1 : 0;
        declaredFlake |= verdict.getDeclaredFlake();
        if (Statuses.isPass(added)) {
            addPass(verdict);
        } else if (Statuses.isFailure(added)) {
            addFailure(verdict);
        }
    }

    /** A retry after a pass can only be there to time the test again. */
    boolean isRerun(Verdict next) {
        return next.getRetry() && passes > 0;
    }

    boolean isFlaky() {
        return passes > 0 && failures > 0;
    }

    TestSummary summary(
            String test, @Nullable String subtest, boolean failsRun, Set<@Nullable String> programsWithAPass) {
        Double medianNs = durationsNs == null ? null : durationsNs.median();
        return new TestSummary(
                test,
                subtest,
                status,
                executions,
                passes,
                failures,
                retries,
                isFlaky(),
                failsRun,
                declaredFlake,
                failed == null ? List.of() : List.copyOf(failed.iterations),
                medianNs == null ? null : Long.valueOf(Math.round(medianNs)),
                resolutionNs == 0 ? null : Long.valueOf(resolutionNs),
                cause == null ? null : cause.message(),
                cause == null ? null : cause.location(),
                cause == null ? null : cause.rerun(),
                failed == null || failed.causes.size() < 2 ? null : List.copyOf(failed.causes.values()),
                failed == null ? null : failed.programs.iterator().next(),
                failed != null && !programsWithAPass.containsAll(failed.programs),
                rerunDurationsNs == null ? null : List.copyOf(rerunDurationsNs),
                failed == null ? null : failed.arguments);
    }

    private void addPass(Verdict verdict) {
        boolean isRerun = isRerun(verdict);
        passes++;
        Long durationNs = verdict.getDurationNs();
        if (durationNs != null && isRerun) {
            if (rerunDurationsNs == null) {
                rerunDurationsNs = new ArrayList<>(1);
            }
            if (rerunDurationsNs.size() < TimingAggregates.MOST_RERUNS) {
                rerunDurationsNs.add(durationNs);
            }
        } else if (durationNs != null) {
            if (durationsNs == null) {
                durationsNs = new Distribution();
            }
            durationsNs.add(durationNs.doubleValue());
        }
        Long tickNs = verdict.getDurationResolutionNs();
        if (tickNs != null) {
            resolutionNs = Math.max(resolutionNs, tickNs);
        }
    }

    private void addFailure(Verdict verdict) {
        failures++;
        if (failed == null) {
            failed = new Failures();
        }
        if (failed.iterations.size() < MOST_FAILED_ITERATIONS) {
            failed.iterations.add(verdict.getIteration());
        }
        failed.programs.add(verdict.getProgram());
        failed.arguments = verdict.getArguments();
        if (failed.causes.size() < MOST_CAUSES) {
            FailureText text = new FailureText(
                    verdict.getStatus(), Excerpts.ofNullable(verdict.getMessage()), verdict.getLocation());
            failed.causes.putIfAbsent(
                    FailureSignature.causeOf(text.getStatus(), text.getMessage(), text.getLocation(), failed.arguments),
                    text);
        }
    }

    private record Cause(
            @Nullable String message,
            @Nullable String location,
            @Nullable String rerun) {
        static @Nullable Cause of(Verdict verdict) {
            String rerun = verdict.getStatus() == Status.PASS ? null : verdict.getRerun();
            return verdict.getMessage() == null && verdict.getLocation() == null && rerun == null
                    ? null
                    : new Cause(Excerpts.ofNullable(verdict.getMessage()), verdict.getLocation(), rerun);
        }
    }
}
