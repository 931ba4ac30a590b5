package io.clpulse.executor.reproducer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.clpulse.executor.capture.CapturedArgument;
import io.clpulse.executor.capture.CapturedBuild;
import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedMemory;
import io.clpulse.executor.capture.CapturedProgram;
import io.clpulse.executor.diagnosis.Diagnosis;
import io.clpulse.executor.diagnosis.ExpectedMemory;
import io.clpulse.executor.diagnosis.Manifestation;
import io.clpulse.executor.opencl.WorkRange;
import io.clpulse.executor.piglit.Scalar;
import io.clpulse.schemas.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A culprit as a program test of piglit's, where that format can say it. */
final class PiglitCase {
    static final String FILE = "piglit.cl";

    /** Piglit reads values very slowly. */
    private static final int MOST_BYTES = 256 * 1024;

    private static final int VALUES_IN_A_LINE = 16;
    private static final double MOST_ULPS = 1 << 16;

    /** The format has no type for any other size of a value or of local memory. */
    private static final Map<Long, String> TYPES_BY_SIZE = Map.of(
            1L, "uchar", 2L, "uchar2", 4L, "uint", 8L, "uint2", 16L, "uint4", 32L, "uint8", 64L, "uint16", 128L,
            "ulong16");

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
        Set<Integer> used = new HashSet<>();
        for (int position = 0; position < launch.parameters().size(); position++) {
            CapturedLaunch.Parameter parameter = launch.parameters().get(position);
            int memory = LaunchStatements.memoryOf(parameter.argument());
            String input = memory < 0 || used.add(memory) ? input(launch, parameter) : null;
            if (input == null) {
                return Optional.empty();
            }
            lines.add("arg_in: " + position + " " + input);
        }
        if (manifestation instanceof Manifestation.WrongBytes wrong) {
            List<String> outputs = wrong.outputs().stream()
                    .flatMap(one -> output(one).stream())
                    .toList();
            if (outputs.isEmpty()) {
                return Optional.empty();
            }
            lines.addAll(outputs);
        }
        return Optional.of(lines.stream().collect(joining("\n", "\n", "\n")));
    }

    private static @Nullable String input(CapturedLaunch launch, CapturedLaunch.Parameter parameter)
            throws IOException {
        CapturedArgument argument = parameter.argument();
        Scalar declared = ArgumentStatements.scalarOf(parameter.declaration()).orElse(null);
        if (argument instanceof CapturedArgument.Buffer buffer) {
            CapturedMemory memory = launch.memory().get(buffer.memory());
            return buffer.size() != memory.size()
                    ? null
                    : buffer(Elements.of(requireNonNull(memory.before()).read(), declared));
        }
        if (argument instanceof CapturedArgument.Value value) {
            byte[] bytes = value.bytes();
            Elements elements = Elements.of(bytes, declared);
            return !TYPES_BY_SIZE.containsKey((long) bytes.length) || elements.count() > VALUES_IN_A_LINE
                    ? null
                    : Names.of(elements.scalar()) + (elements.count() == 1 ? "" : elements.count()) + " "
                            + values(elements);
        }
        if (argument instanceof CapturedArgument.Local local) {
            String type = TYPES_BY_SIZE.get(local.size());
            return type == null ? null : type + " NULL";
        }
        return argument instanceof CapturedArgument.NullPointer ? "buffer int[1] NULL" : null;
    }

    /** Empty unless the line passes what was expected, and fails what was got. */
    private static Optional<String> output(ExpectedMemory output) {
        Scalar scalar = output.element();
        if (output.anyOrder() || !output.ignored().isEmpty()) {
            return Optional.empty();
        }
        String start = "arg_out: " + output.argument() + " ";
        if (output.margin().isExact() || !scalar.isFloating()) {
            // Piglit takes the two zeros for one, so floats are compared as their bits.
            String line = start + buffer(Elements.of(output.expected(), scalar.isFloating() ? null : scalar));
            long tolerance = (long) output.margin().absolute();
            return Optional.of(tolerance == 0 ? line : line + " tolerance " + tolerance);
        }
        Elements expected = new Elements(output.expected(), scalar);
        Elements got = new Elements(output.got(), scalar);
        if (scalar == Scalar.HALF || !expected.areFinite()) {
            return Optional.empty();
        }
        // Piglit has one tolerance for a buffer, and gets it right only in ulp.
        double allowed = 0;
        double worst = 0;
        for (int index = 0; index < expected.count(); index++) {
            double wanted = scalar.floating(expected.bits(index));
            double ulp = scalar == Scalar.FLOAT ? Math.ulp((float) wanted) : Math.ulp(wanted);
            allowed = Math.max(
                    allowed, (output.margin().absolute() + output.margin().relative() * Math.abs(wanted)) / ulp);
            worst = Math.max(worst, Math.abs(scalar.floating(got.bits(index)) - wanted) / ulp);
        }
        long ulps = (long) Math.ceil(Math.min(allowed, MOST_ULPS));
        return worst <= ulps ? Optional.empty() : Optional.of(start + buffer(expected) + " tolerance " + ulps + " ulp");
    }

    private static String buffer(Elements elements) {
        boolean uniform = IntStream.range(1, elements.count()).allMatch(at -> elements.bits(at) == elements.bits(0));
        return "buffer %s[%d] %s"
                .formatted(
                        Names.of(elements.scalar()),
                        elements.count(),
                        uniform ? "repeat " + elements.text(0) : values(elements));
    }

    private static String values(Elements elements) {
        return IntStream.range(0, elements.count())
                .mapToObj(
                        index -> (index > 0 && index % VALUES_IN_A_LINE == 0 ? "\\\n    " : "") + elements.text(index))
                .collect(joining(" "));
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
