package io.clpulse.schemas;

import io.clpulse.schemas.avro.ApiError;
import io.clpulse.schemas.avro.FindingKind;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.ProgramForm;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import org.jspecify.annotations.Nullable;

/** Event payloads with their required fields set. Far cheaper than Avro's builders; set the rest on the result. */
public final class Payloads {
    /** The command of a kernel launch. */
    public static final String KERNEL_COMMAND = "ndrange_kernel";

    /** The unit of every measured time. */
    public static final String NANOSECONDS = "ns";

    private Payloads() {}

    public static Verdict verdict(String test, @Nullable String subtest, int iteration, Status status) {
        Verdict verdict = new Verdict();
        verdict.setTest(test);
        verdict.setSubtest(subtest);
        verdict.setIteration(iteration);
        verdict.setStatus(status);
        return verdict;
    }

    public static Launch launch(@Nullable String test, @Nullable String subtest, int iteration, String command) {
        Launch launch = new Launch();
        launch.setTest(test);
        launch.setSubtest(subtest);
        launch.setIteration(iteration);
        launch.setCommand(command);
        return launch;
    }

    public static Measurement measurement(
            @Nullable String test, @Nullable String subtest, int iteration, String name, double value, String unit) {
        return new Measurement(test, subtest, iteration, name, value, unit, false);
    }

    public static Notice notice(Severity severity, String message) {
        return new Notice(severity, message, null, null);
    }

    public static ProgramBuild build(
            @Nullable String test,
            @Nullable String subtest,
            int iteration,
            String buildId,
            ProgramForm form,
            String apiCall) {
        return new ProgramBuild(test, subtest, iteration, buildId, form, apiCall, null, null, null, null, null, false);
    }

    public static ApiError apiError(
            @Nullable String test, @Nullable String subtest, int iteration, String apiCall, int code, long count) {
        return new ApiError(test, subtest, iteration, apiCall, code, ErrorCodes.describe(code), count);
    }

    public static KernelFinding finding(String test, FindingKind kind, String summary) {
        return new KernelFinding(test, kind, summary, null, null, null, null, null, null, null, null);
    }

    /** The time a launch spent on the device, or null when that is unknown or its stamps run backwards. */
    public static @Nullable Long deviceTimeNs(Launch launch) {
        Long stamped = between(launch.getStartNs(), launch.getEndNs());
        return stamped != null ? stamped : launch.getReportedNs();
    }

    /** The time from one stamp to the next, or null when either is unknown or they run backwards. */
    public static @Nullable Long between(@Nullable Long fromNs, @Nullable Long toNs) {
        return fromNs == null || toNs == null || toNs < fromNs ? null : toNs - fromNs;
    }
}
