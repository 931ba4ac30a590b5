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

/** A format that is read line by line: how to tell its first line, and its reader. */
record ConsoleFormat(Format format, Predicate<String> opens, Function<Results, LineReader> reader) {
    /** Those that a test program prints itself. */
    private static final List<ConsoleFormat> HARNESSES = List.of(
            new ConsoleFormat(Format.GTEST, GtestConsole::opens, GtestConsole::new),
            new ConsoleFormat(Format.CTS, CtsConsole::opens, CtsConsole::new),
            new ConsoleFormat(Format.PIGLIT, PiglitConsole::opens, PiglitConsole::new),
            new ConsoleFormat(Format.ACL, AclConsole::opens, AclConsole::new));

    /** These hold the output of harnesses, so they are tried first. */
    private static final List<ConsoleFormat> RUNNERS = List.of(
            new ConsoleFormat(
                    Format.CTEST,
                    line -> CtestLog.opens(line, rest -> opening(rest, HARNESSES) != null),
                    results -> new CtestLog(results, () -> new Programs(results, HARNESSES))),
            new ConsoleFormat(Format.GTEST_PARALLEL, GtestParallelLog::opens, GtestParallelLog::new),
            new ConsoleFormat(Format.CTS_CONFORMANCE, ConformanceLog::opens, ConformanceLog::new),
            new ConsoleFormat(Format.PIGLIT_PAGE, PiglitPage::opens, PiglitPage::new));

    /** Its rows look too much like other text to be sought within a log. */
    static final ConsoleFormat DEQP_CSV = new ConsoleFormat(Format.DEQP_CSV, DeqpCsv::opens, DeqpCsv::new);

    static final List<ConsoleFormat> IN_LOGS =
            Stream.concat(RUNNERS.stream(), HARNESSES.stream()).toList();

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
