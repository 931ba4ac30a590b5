package io.clpulse.processors.history;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.avro.FailureText;
import io.clpulse.schemas.avro.KernelUse;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A test or subtest in the run that is being judged.
 *
 * @param tickNs the tick of the clock behind its duration; 0 when that is fine
 * @param failure null unless it failed
 * @param use null for a subtest, and in a run that was not traced whole
 */
record JudgedTest(
        Subject subject,
        long cell,
        Status status,
        boolean declaredFlake,
        long tickNs,
        List<Long> rerunDurationsNs,
        @Nullable String message,
        @Nullable String location,
        @Nullable String program,
        @Nullable Failure failure,
        @Nullable KernelUse use,
        @Nullable Culprit culprit) {

    /** What explaining its failure found. */
    record Culprit(String finding, @Nullable String kernel) {}

    /** Its failure's company is left for {@link #among} to settle. */
    static JudgedTest of(TestSummary test) {
        List<FailureText> texts = requireNonNullElse(
                test.getCauses(), List.of(new FailureText(test.getStatus(), test.getMessage(), test.getLocation())));
        Failure.Company company = Failure.Company.of(Boolean.TRUE.equals(test.getNothingPassed()), 1);
        return new JudgedTest(
                new Subject(test.getTest(), test.getSubtest(), null),
                Result.of(test).cell(),
                test.getStatus(),
                test.getDeclaredFlake() && !test.getFailsRun(),
                requireNonNullElse(test.getDurationResolutionNs(), 0L),
                requireNonNullElse(test.getRerunDurationsNs(), List.of()),
                test.getMessage(),
                test.getLocation(),
                test.getProgram(),
                test.getFailures() > 0 ? Failure.of(texts, test.getArguments(), company) : null,
                test.getTraced(),
                test.getFinding() == null ? null : new Culprit(test.getFinding(), test.getFindingKernel()));
    }

    /** All that a run does outside its tests, given the first notice of a failure there. */
    static JudgedTest outsideTests(@Nullable Notice notice) {
        long cell = Result.once(notice != null).cell();
        return notice == null
                ? new JudgedTest(
                        Subject.OUTSIDE_TESTS,
                        cell,
                        Status.PASS,
                        false,
                        0,
                        List.of(),
                        null,
                        null,
                        null,
                        null,
                        null,
                        null)
                : new JudgedTest(
                        Subject.OUTSIDE_TESTS,
                        cell,
                        Status.FAIL,
                        false,
                        0,
                        List.of(),
                        notice.getMessage(),
                        notice.getLocation(),
                        null,
                        Failure.UNTOLD,
                        null,
                        null);
    }

    JudgedTest among(Failure.Company company) {
        return failure == null || failure.company() == company
                ? this
                : new JudgedTest(
                        subject,
                        cell,
                        status,
                        declaredFlake,
                        tickNs,
                        rerunDurationsNs,
                        message,
                        location,
                        program,
                        new Failure(failure.causes(), company),
                        use,
                        culprit);
    }

    Failure.Company company() {
        return failure == null ? Failure.Company.PASSES : failure.company();
    }

    Result result() {
        return Result.of(cell);
    }

    /** A test that fails may stop before its kernels, so only a plain pass shows which it has. */
    @Nullable
    KernelUse passingUse() {
        return failure == null && result().passes() > 0 ? use : null;
    }
}
