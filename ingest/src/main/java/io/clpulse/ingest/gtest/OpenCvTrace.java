package io.clpulse.ingest.gtest;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** OpenCV's lines about its OpenCL calls: launches, errors and failed builds. */
final class OpenCvTrace {
    private static final String PREFIX = "OpenCV(OpenCL:";
    private static final String ERROR_WORDS = "OpenCL error ";
    private static final String BUILD_LOG = "OpenCL program build log:";
    private static final Pattern LAUNCH = Pattern.compile("clEnqueue(?:Task\\('([^']++)'\\)"
            + "|NDRangeKernel\\('([^']++)', dims=([123]), globalsize=([\\dx]++), localsize=([\\dx]++|NULL)\\))");
    private static final Pattern ERROR =
            Pattern.compile("OpenCV\\(OpenCL:(-\\d{1,9})\\)|OpenCL error [\\w ]{1,60} \\((-\\d{1,9})\\) during call");

    private final Results results;

    OpenCvTrace(Results results) {
        this.results = results;
    }

    /** Returns false for a line that is no part of the trace. Of successful calls, only launches reach the excerpt. */
    boolean read(String indented, @Nullable Execution execution, TestOutput output) {
        String line = indented.stripLeading();
        boolean traced = line.startsWith(PREFIX);
        int enqueue = line.indexOf("clEnqueue");
        Matcher launch = enqueue < 0 ? null : LAUNCH.matcher(line).region(enqueue, line.length());
        boolean mayBeError = traced ? line.startsWith("-", PREFIX.length()) : line.contains(ERROR_WORDS);
        Integer error = mayBeError || (enqueue >= 0 && !traced) ? error(line) : null;
        boolean launched = launch != null && launch.lookingAt();
        if (launch != null && launched) {
            results.emit(launch(launch, execution, error));
        }
        if (error != null || line.startsWith(BUILD_LOG)) {
            results.notice(new Notice(
                    Severity.WARNING, Excerpt.clip(line.strip()), execution == null ? null : execution.test(), null));
        }
        if (!traced && !(launched && error == null)) {
            return false;
        }
        output.endReport();
        if (launched || error != null) {
            output.addTrace(line);
        }
        return true;
    }

    private static @Nullable Integer error(String line) {
        Matcher error = ERROR.matcher(line);
        return error.find() ? Integer.valueOf(Objects.requireNonNullElse(error.group(1), error.group(2))) : null;
    }

    private static Launch launch(Matcher call, @Nullable Execution execution, @Nullable Integer error) {
        Launch launch = Execution.launch(execution, call.group(1) == null ? Payloads.KERNEL_COMMAND : "task");
        launch.setError(error);
        if (call.group(1) != null) {
            launch.setKernel(call.group(1));
            launch.setGlobalSize("1");
            launch.setLocalSize("1");
            return launch;
        }
        int dimensions = Integer.parseInt(call.group(3));
        launch.setKernel(call.group(2));
        launch.setGlobalSize(firstParts(call.group(4), dimensions));
        launch.setLocalSize(call.group(5).equals("NULL") ? null : firstParts(call.group(5), dimensions));
        return launch;
    }

    /** OpenCV pads every size to three parts. */
    private static String firstParts(String size, int count) {
        int end = -1;
        for (int part = 0; part < count; part++) {
            end = size.indexOf('x', end + 1);
            if (end < 0) {
                return size;
            }
        }
        return size.substring(0, end);
    }
}
