package io.clpulse.executor.reproducer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.clpulse.executor.capture.CapturedArgument;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedMemory;
import io.clpulse.executor.diagnosis.ExpectedMemory;
import io.clpulse.executor.diagnosis.Manifestation;
import io.clpulse.executor.piglit.ImageWords;
import io.clpulse.executor.piglit.Scalar;
import io.clpulse.schemas.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The arg_in and arg_out lines of a launch. */
final class PiglitArguments {
    private static final int VALUES_IN_A_LINE = 16;
    private static final double MOST_ULPS = 1 << 16;

    /** The format has no type for any other size of a value or of local memory. */
    private static final Map<Long, String> TYPES_BY_SIZE = Map.of(
            1L, "uchar", 2L, "uchar2", 4L, "uint", 8L, "uint2", 16L, "uint4", 32L, "uint8", 64L, "uint16", 128L,
            "ulong16");

    private PiglitArguments() {}

    /** Empty if the format cannot say an argument, or check any of the wrong outputs. */
    static Optional<List<String>> of(CapturedLaunch launch, Manifestation manifestation) throws IOException {
        List<String> lines = new ArrayList<>();
        List<ExpectedMemory> outputs =
                manifestation instanceof Manifestation.WrongBytes wrong ? wrong.outputs() : List.of();
        Set<Integer> used = new HashSet<>();
        boolean checked = outputs.isEmpty();
        for (int position = 0; position < launch.parameters().size(); position++) {
            CapturedLaunch.Parameter parameter = launch.parameters().get(position);
            int memory = LaunchStatements.memoryOf(parameter.argument());
            ExpectedMemory wanted = outputs.stream()
                    .filter(one -> one.memory() == memory)
                    .findFirst()
                    .orElse(null);
            String output = wanted == null || !canCheck(launch, wanted)
                    ? null
                    : output(parameter, wanted).orElse(null);
            String input = memory < 0 || used.add(memory) ? input(launch, parameter) : null;
            if (input == null) {
                return Optional.empty();
            }
            if (output == null || !(parameter.argument() instanceof CapturedArgument.Pixels)) {
                lines.add("arg_in: " + position + " " + input);
            }
            if (output != null) {
                lines.add("arg_out: " + position + " " + output);
                checked = true;
            }
        }
        return checked ? Optional.of(lines) : Optional.empty();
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
        if (argument instanceof CapturedArgument.Pixels pixels) {
            CapturedMemory memory = launch.memory().get(pixels.memory());
            return memory.kind() != CapturedMemory.Kind.IMAGE
                    ? null
                    : image(pixels, Elements.of(requireNonNull(memory.before()).read(), channelOf(pixels)))
                            .orElse(null);
        }
        if (argument instanceof CapturedArgument.Sampler sampler) {
            return ImageWords.describe(sampler.normalized(), sampler.addressing(), sampler.filter())
                    .map(words -> "sampler " + words)
                    .orElse(null);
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

    /** An image is given or expected, never both, so the kernel must have written every pixel. */
    private static boolean canCheck(CapturedLaunch launch, ExpectedMemory output) throws IOException {
        if (!(launch.parameters().get(output.argument()).argument() instanceof CapturedArgument.Pixels pixels)) {
            return true;
        }
        byte[] before =
                requireNonNull(launch.memory().get(output.memory()).before()).read();
        int step = pixels.pixelBytes();
        return IntStream.iterate(0, at -> at + step <= before.length, at -> at + step)
                .noneMatch(at -> Arrays.equals(before, at, at + step, output.expected(), at, at + step));
    }

    /** Empty unless the words pass what was expected, and fail what was got. */
    private static Optional<String> output(CapturedLaunch.Parameter parameter, ExpectedMemory output) {
        Function<Elements, Optional<String>> words =
                elements -> parameter.argument() instanceof CapturedArgument.Pixels pixels
                        ? image(pixels, elements)
                        : Optional.of(buffer(elements));
        Scalar scalar = output.element();
        if (output.anyOrder() || !output.ignored().isEmpty()) {
            return Optional.empty();
        }
        if (output.margin().isExact() || !scalar.isFloating()) {
            // Piglit takes the two zeros for one, so floats are compared as their bits.
            Elements exact = Elements.of(output.expected(), scalar.isFloating() ? null : scalar);
            long tolerance = (long) output.margin().absolute();
            return words.apply(exact).map(line -> tolerance == 0 ? line : line + " tolerance " + tolerance);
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
        return worst <= ulps
                ? Optional.empty()
                : words.apply(expected).map(line -> line + " tolerance " + ulps + " ulp");
    }

    /** Each pixel is one element, a scalar or a vector. */
    private static Optional<String> image(CapturedArgument.Pixels pixels, Elements elements) {
        int width = pixels.pixelBytes() / elements.scalar().bytes();
        String type = Names.of(elements.scalar()) + (width == 1 ? "" : width);
        return ImageWords.describe(
                        pixels.type(), pixels.width(), pixels.height(), pixels.channelOrder(), pixels.channelType())
                .filter(shape -> Integer.bitCount(width) == 1)
                .map(shape -> "image %s %s \\\n    %s".formatted(type, values(elements), shape));
    }

    private static Scalar channelOf(CapturedArgument.Pixels pixels) {
        return pixels.pixelBytes() > Long.BYTES ? Scalar.UINT : Scalar.UCHAR;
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
}
