package io.clpulse.executor.reproducer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.clpulse.executor.capture.CapturedBuild;
import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedMemory;
import io.clpulse.executor.capture.CapturedProgram;
import io.clpulse.executor.diagnosis.Diagnosis;
import io.clpulse.executor.diagnosis.Manifestation;
import io.clpulse.executor.opencl.WorkRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A culprit as a program test of piglit's, where that format can say it. */
final class PiglitCase {
    static final String FILE = "piglit.cl";

    /** Piglit reads values very slowly. */
    private static final int MOST_BYTES = 256 * 1024;

    private PiglitCase() {}

    static Optional<byte[]> of(Diagnosis.Culprit culprit) throws IOException {
        Optional<String> text = Optional.empty();
        if (culprit.step() instanceof CapturedBuild build && build.call().equals("clBuildProgram")) {
            text = around(build.program(), "");
        } else if (culprit.step() instanceof CapturedLaunch launch) {
            Optional<String> test = test(launch, culprit.manifestation());
            text = test.isEmpty() ? test : around(requireNonNull(launch.program()), test.get());
        }
        return text.map(whole -> whole.getBytes(ISO_8859_1));
    }

    private static Optional<String> around(CapturedProgram program, String test) throws IOException {
        CapturedBytes code = program.code();
        String options = program.options().strip();
        if (code == null
                || program.form() != CapturedProgram.Form.SOURCE
                || !program.headers().isEmpty()
                || !options.matches("[ -~&&[^#\\\\]]*")
                || options.contains("*/")) {
            return Optional.empty();
        }
        String source = new String(code.read(), ISO_8859_1);
        return source.contains("!*/") || source.contains("\0")
                ? Optional.empty()
                : Optional.of("/*!\n[config]\nname: reproducer\n%s%s!*/\n\n%s"
                        .formatted(options.isEmpty() ? "" : "build_options: " + options + "\n", test, source));
    }

    /** One launch cannot show that outputs vary. */
    private static Optional<String> test(CapturedLaunch launch, Manifestation manifestation) throws IOException {
        long bytes = launch.memory().stream().mapToLong(CapturedMemory::size).sum();
        if (manifestation instanceof Manifestation.Varies
                || bytes > MOST_BYTES
                || !launch.kernel().matches("\\w+")) {
            return Optional.empty();
        }
        WorkRange range = launch.range();
        List<String> lines = new ArrayList<>(List.of(
                "[test]",
                "name: " + launch.kernel(),
                "kernel_name: " + launch.kernel(),
                "dimensions: " + range.global().size(),
                "global_size: " + sizes(range.global()),
                "local_size: " + sizes(range.local())));
        if (range.offset() != null) {
            lines.add("global_offset: " + sizes(range.offset()));
        }
        return PiglitArguments.of(launch, manifestation)
                .map(arguments ->
                        Stream.concat(lines.stream(), arguments.stream()).collect(joining("\n", "\n", "\n")));
    }

    private static String sizes(@Nullable List<Long> sizes) {
        return sizes == null
                ? "NULL"
                : Stream.concat(sizes.stream(), Stream.of(0L, 0L, 0L))
                        .limit(3)
                        .map(Long::toUnsignedString)
                        .collect(joining(" "));
    }
}
