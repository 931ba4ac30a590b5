package io.clpulse.ingest.read;

import io.clpulse.ingest.acl.AclConsole;
import io.clpulse.ingest.ctest.CtestLog;
import io.clpulse.ingest.cts.ConformanceLog;
import io.clpulse.ingest.cts.CtsConsole;
import io.clpulse.ingest.gtest.GtestConsole;
import io.clpulse.ingest.gtest.GtestParallelLog;
import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.piglit.DeqpCsv;
import io.clpulse.ingest.piglit.PiglitConsole;
import io.clpulse.ingest.piglit.PiglitPage;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A format that is read line by line: how to tell its first line, its reader, and the lines that show a prefix. */
record ConsoleFormat(
        Format format, Predicate<String> opens, Function<Results, LineReader> reader, List<Landmark> landmarks) {
    /** Those that a test program prints itself. */
    private static final List<ConsoleFormat> HARNESSES = List.of(
            new ConsoleFormat(
                    Format.GTEST,
                    GtestConsole::opens,
                    GtestConsole::new,
                    List.of(
                            Landmark.of("[==========]"),
                            Landmark.of("[----------]"),
                            Landmark.of(" ] ", "\\[ ++(?:RUN|OK|FAILED|SKIPPED|PASSED) ++] "),
                            Landmark.of(
                                    "Note: ",
                                    "Note: (?:Google Test filter = |This is test shard \\d|Randomizing tests)"),
                            Landmark.of("Repeating all tests (iteration "),
                            Landmark.of("Running main() from "))),
            new ConsoleFormat(
                    Format.CTS,
                    CtsConsole::opens,
                    CtsConsole::new,
                    List.of(
                            Landmark.of("Initializing random seed to "),
                                    Landmark.of(" device based on ", "Requesting \\S++ device based on "),
                            Landmark.of("Compute Device Name = "),
                                    Landmark.of("Khronos OpenCL CTS", "Suite[ |\\t]++Khronos OpenCL CTS[ |]*+$"))),
            new ConsoleFormat(
                    Format.PIGLIT,
                    PiglitConsole::opens,
                    PiglitConsole::new,
                    List.of(Landmark.of("## Test:"), Landmark.of("PIGLIT:", "PIGLIT: ?(?:subtest ?)?\\{"))),
            new ConsoleFormat(
                    Format.ACL,
                    AclConsole::opens,
                    AclConsole::new,
                    List.of(
                            Landmark.of("Version = arm_compute_version"),
                            Landmark.of("Running [", "Running \\[\\d++] '"))));

    /** These hold the output of harnesses, so they are tried first. */
    private static final List<ConsoleFormat> RUNNERS = List.of(
            new ConsoleFormat(
                    Format.CTEST,
                    line -> CtestLog.opens(line, rest -> opening(rest, HARNESSES) != null),
                    results -> new CtestLog(results, into -> new PrefixedLog(into, HARNESSES)),
                    List.of(
                            Landmark.of("Test project "),
                            Landmark.of("Start testing: "),
                            Landmark.of("Start ", "Start ++\\d{1,7}: \\S"),
                            Landmark.of(" #", "(?:\\d{1,7}/\\d{1,7} ++)?Test ++#\\d{1,7}: "),
                            Landmark.of("% tests passed", "\\d{1,3}% tests passed"))),
            new ConsoleFormat(
                    Format.GTEST_PARALLEL,
                    GtestParallelLog::opens,
                    GtestParallelLog::new,
                    List.of(
                            Landmark.of("] Running tests...", "\\[0/\\d++] Running tests"),
                            Landmark.of(
                                    " ms)", "\\[\\d++/\\d++] \\w[^\\s.]*+\\.\\S++ (?:returned.* )?\\(\\d++ ms\\)"))),
            new ConsoleFormat(
                    Format.CTS_CONFORMANCE,
                    ConformanceLog::opens,
                    ConformanceLog::new,
                    List.of(
                            Landmark.of("Testing on: ['CL_DEVICE_TYPE"),
                            Landmark.of(
                                    ") ",
                                    "\\(\\d\\d-\\S{3,5} \\d\\d:\\d\\d:\\d\\d\\) ++(?:Running Sub Test: |BEGIN )"))),
            new ConsoleFormat(
                    Format.PIGLIT_PAGE,
                    PiglitPage::opens,
                    PiglitPage::new,
                    List.of(Landmark.of("Returncode", "Returncode[ |\\t]++(?:-?\\d++|None)[ |]*+$"))));

    /** Its rows look too much like other text to be sought within a log. */
    static final ConsoleFormat DEQP_CSV = new ConsoleFormat(Format.DEQP_CSV, DeqpCsv::opens, DeqpCsv::new, List.of());

    static final List<ConsoleFormat> IN_LOGS =
            Stream.concat(RUNNERS.stream(), HARNESSES.stream()).toList();

    /** Whether its lines are the harness's own, and not those of a runner that states each program's fate itself. */
    boolean isHarness() {
        return HARNESSES.contains(this);
    }

    static Optional<ConsoleFormat> of(Format format) {
        return Stream.concat(IN_LOGS.stream(), Stream.of(DEQP_CSV))
                .filter(console -> console.format == format)
                .findFirst();
    }

    static @Nullable ConsoleFormat opening(String line, List<ConsoleFormat> candidates) {
        for (ConsoleFormat candidate : candidates) {
            if (candidate.opens.test(line)) {
                return candidate;
            }
        }
        return null;
    }
}
