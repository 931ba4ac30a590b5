package io.clpulse.ingest.cts;

import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Launch;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** The line on which the profiling suite prints one command's four stamps. */
final class StampLine {
    private static final String FIRST = "CL_PROFILING_COMMAND_QUEUED:";
    private static final Pattern LINE = Pattern.compile(FIRST + " *(\\d++) +CL_PROFILING_COMMAND_SUBMIT: *(\\d++)"
            + " +CL_PROFILING_COMMAND_START: *(\\d++) +CL_PROFILING_COMMAND_END: *(\\d++)"
            + " +CL_DEVICE_PROFILING_TIMER_RESOLUTION: *(\\d*+)");
    private static final Pattern ELEMENTS = Pattern.compile("size: (\\d{1,12}):");
    private static final Map<String, String> COMMANDS_BY_TEST_PREFIX = Map.of(
            "read_array", "read_buffer",
            "write_array", "write_buffer",
            "read_image", "read_image",
            "write_image", "write_image",
            "copy_array", "copy_buffer",
            "copy_partial_array", "copy_buffer",
            "copy_image", "copy_image",
            "execute", Payloads.KERNEL_COMMAND);

    private StampLine() {}

    /** The line does not name the command, but each test times only one kind. */
    static Optional<Launch> launch(String line, @Nullable Execution by, String test, Results results) {
        int first = line.indexOf(FIRST);
        if (first < 0) {
            return Optional.empty();
        }
        Matcher stamps = LINE.matcher(line).region(first, line.length());
        if (!stamps.lookingAt()) {
            return Optional.empty();
        }
        if (results.line().terminated()) {
            results.facts().property("timer_resolution_ns", stamps.group(5));
        }
        String command = COMMANDS_BY_TEST_PREFIX.entrySet().stream()
                .filter(entry -> test.startsWith(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("unknown");
        Launch launch = Execution.launch(by, command);
        launch.setQueuedNs(known(stamps.group(1)));
        launch.setSubmitNs(known(stamps.group(2)));
        launch.setStartNs(known(stamps.group(3)));
        launch.setEndNs(known(stamps.group(4)));
        return Optional.of(launch);
    }

    /** The buffer copies give their number of 32-bit elements on the line before. */
    static @Nullable Long copiedBytes(String test, String lineBefore) {
        Matcher elements = ELEMENTS.matcher(lineBefore);
        boolean copies = test.equals("copy_array") || test.equals("copy_partial_array");
        return copies && elements.find() ? Long.parseLong(elements.group(1)) * Integer.BYTES : null;
    }

    /** Zero is a stamp that the driver did not take. */
    private static @Nullable Long known(String digits) {
        long stamp = NumberUtils.toLong(digits);
        return stamp == 0 ? null : stamp;
    }
}
