package io.clpulse.executor.diagnosis;

import io.clpulse.executor.piglit.Scalar;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The type of memory that a kernel takes as bytes, going by the build options and by what was written. */
final class GuessedTypes {
    private static final Pattern DEFINITION = Pattern.compile("-D\\s*(\\w+)=(\\w+)");
    private static final List<String> TYPE_MACROS = List.of("dstT1", "dstT", "DT", "T1", "T", "FT", "TYPE");
    private static final List<String> DEPTH_MACROS = List.of("ddepth", "depth", "DEPTH");

    /** As OpenCV numbers them. */
    private static final List<Scalar> DEPTHS = List.of(
            Scalar.UCHAR,
            Scalar.CHAR,
            Scalar.USHORT,
            Scalar.SHORT,
            Scalar.INT,
            Scalar.FLOAT,
            Scalar.DOUBLE,
            Scalar.HALF);

    private static final int SAMPLED = 4096;
    private static final double PLAUSIBLE_SHARE = 0.95;

    private GuessedTypes() {}

    static MemoryType of(String argument, String options, byte[] before, byte[] after) {
        Optional<Scalar> named = named(argument, options).filter(scalar -> after.length % scalar.bytes() == 0);
        List<Scalar> seen = floating(before, after);
        // Kernels that only move floats are given integers of their size.
        boolean settled = named.filter(scalar -> scalar.isFloating() || scalar.bytes() < Float.BYTES)
                .isPresent();
        Scalar best = settled || seen.isEmpty() ? named.orElse(Scalar.UCHAR) : seen.get(0);
        List<Scalar> others = new ArrayList<>(seen);
        others.addAll(named.map(List::of).orElse(List.of(Scalar.UCHAR, Scalar.SHORT, Scalar.INT)));
        others.removeIf(scalar -> scalar == best || after.length % scalar.bytes() != 0);
        return MemoryType.of(best, 1).orElse(others);
    }

    /** The types as which nearly all that was written, or else all that is there, has an everyday magnitude. */
    static List<Scalar> floating(byte[] before, byte[] after) {
        return Stream.of(Scalar.FLOAT, Scalar.DOUBLE)
                .filter(scalar -> after.length % scalar.bytes() == 0 && looksLike(scalar, before, after))
                .toList();
    }

    private static boolean looksLike(Scalar scalar, byte[] before, byte[] after) {
        BitSet written = Slots.differing(scalar, before, after);
        if (written.isEmpty()) {
            written.set(0, after.length / scalar.bytes());
        }
        ByteBuffer content = Slots.view(after);
        double[] sizes = Slots.some(written, SAMPLED)
                .mapToDouble(slot -> Math.abs(scalar.floating(scalar.get(content, slot))))
                .filter(size -> size != 0)
                .toArray();
        double bound = scalar == Scalar.FLOAT ? 0x1p32 : 0x1p64;
        long plausible = Arrays.stream(sizes)
                .filter(size -> size < bound && size > 1 / bound)
                .count();
        return plausible > 0 && plausible >= PLAUSIBLE_SHARE * sizes.length;
    }

    private static Optional<Scalar> named(String argument, String options) {
        Map<String, String> macros = new HashMap<>();
        DEFINITION.matcher(options).results().forEach(found -> macros.put(found.group(1), found.group(2)));
        String stem = argument.replaceFirst("(?i)_?ptr$", "");
        Stream<Scalar> byType = Stream.concat(Stream.of(stem + "T1", stem + "T", stem + "_T"), TYPE_MACROS.stream())
                .flatMap(macro -> DeclaredTypes.builtIn(macros.getOrDefault(macro, "")).stream())
                .map(MemoryType::scalar);
        Stream<Scalar> byDepth = DEPTH_MACROS.stream()
                .map(macro -> macros.getOrDefault(macro, ""))
                .filter(value -> value.matches("[0-7]"))
                .map(value -> DEPTHS.get(Integer.parseInt(value)));
        return Stream.concat(byType, byDepth).findFirst();
    }
}
