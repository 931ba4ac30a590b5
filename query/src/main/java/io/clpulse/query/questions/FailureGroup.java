package io.clpulse.query.questions;

import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The failures of one run that share a status, a normalised message and a location. A subtest's failure stands for
 * its test's.
 *
 * @param id the same for the same cause in any run
 * @param message that of one of the failures
 * @param mark the most urgent of its tests' marks
 * @param failures failed executions
 * @param testCount distinct tests and subtests
 * @param tests all of them, new ones first, unless the group is very large
 * @param failuresCompared the failed executions behind the kernels' counts: those of the tests listed
 * @param passesCompared their passing executions in this run or, for a test with none, in the run before
 */
public record FailureGroup(
        String id,
        String status,
        @Nullable String message,
        @Nullable String location,
        Mark mark,
        long failures,
        long testCount,
        List<FailedTest> tests,
        long failuresCompared,
        long passesCompared,
        List<Kernel> kernels) {

    /**
     * A test or subtest in a group, with the judgement's mark.
     *
     * @param reason null, like the explanation, where there is no judgement, as for an unfinished execution
     * @param since the run where the break or the flakiness began, if an earlier one
     */
    public record FailedTest(
            String test,
            @Nullable String subtest,
            Mark mark,
            @Nullable Reason reason,
            @Nullable String explanation,
            @Nullable Run since,
            long failures,
            List<Integer> iterations,
            @Nullable String rerun) {}

    /**
     * A kernel, or a transfer command, and how many executions launched it.
     *
     * @param inFlight failed executions that ended before it did
     * @param errors the OpenCL errors that its launches gave in failed executions
     */
    public record Kernel(
            String name, long failing, long passing, long inFlight, List<String> errors, List<WorkSize> sizes) {}

    /** How many executions launched a kernel at one size. */
    public record WorkSize(
            @Nullable String globalSize, @Nullable String localSize, long failing, long passing) {}
}
