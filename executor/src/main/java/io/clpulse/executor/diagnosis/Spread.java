package io.clpulse.executor.diagnosis;

import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.piglit.Scalar;
import io.clpulse.executor.replay.ReplayFiles;
import io.clpulse.executor.replay.ReplayResult.Sample;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * How one memory object varies among the replays of a launch on one driver.
 *
 * @param garbage the bytes that come from uninitialised memory
 * @param example two contents that differ otherwise; none if it is steady
 */
record Spread(Nature nature, BitSet garbage, List<Mismatch> example) {
    static final Spread NONE = new Spread(Nature.STEADY, new BitSet(), List.of());

    /** From harmless to harmful. Only atomics make the three in the middle. */
    enum Nature {
        STEADY,
        PERMUTATION,
        REORDERED_SUM,
        ATOMIC_ORDER,
        RACE
    }

    /** A content, and the byte that uninitialised memory held when it was made. */
    @SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared as a record.
    record Seen(byte[] content, int fill) {}

    static Spread of(LaunchOutput output, KernelText text, List<Sample> samples) {
        Map<CapturedBytes, byte[]> contents = new LinkedHashMap<>();
        List<Seen> seen = samples.stream()
                .distinct()
                .map(sample -> new Seen(
                        contents.computeIfAbsent(sample.outputs().get(output.memory()), ReplayFiles::read),
                        sample.fill()))
                .toList();
        return contents.size() == 1 ? NONE : among(output, text, seen);
    }

    static Spread among(LaunchOutput output, KernelText text, List<Seen> seen) {
        byte[] first = seen.get(0).content();
        Predicate<Predicate<byte[]>> all =
                test -> seen.stream().map(Seen::content).allMatch(test);
        boolean permuted = text.usesAtomics() && all.test(other -> output.isPermutation(first, other));
        BitSet garbage = permuted ? new BitSet() : garbage(seen);
        List<Mismatch> example = seen.stream()
                .map(other -> output.exactly(first, other.content(), garbage))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
        Nature nature;
        if (example.isEmpty()) {
            nature = Nature.STEADY;
        } else if (permuted) {
            nature = Nature.PERMUTATION;
        } else if (text.usesAtomics() && output.mayHoldFloats()) {
            boolean rounded = all.test(
                    other -> output.beyondRounding(first, other, garbage).isEmpty());
            nature = rounded ? Nature.REORDERED_SUM : Nature.RACE;
        } else {
            nature = text.seesAtomicOrder() ? Nature.ATOMIC_ORDER : Nature.RACE;
        }
        return new Spread(nature, garbage, example);
    }

    /** A byte is garbage if it follows the fill: it is a copy of it under both fills, or the same under each alone. */
    private static BitSet garbage(List<Seen> seen) {
        List<List<Seen>> byFill = seen.stream()
                .map(Seen::fill)
                .filter(fill -> fill != Sample.UNKNOWN_FILL)
                .distinct()
                .map(fill -> seen.stream().filter(each -> each.fill() == fill).toList())
                .toList();
        BitSet garbage = new BitSet();
        if (byFill.size() < 2) {
            return garbage;
        }
        byte[] first = seen.get(0).content();
        BitSet varying = new BitSet();
        seen.forEach(other -> varying.or(Slots.differing(Scalar.UCHAR, first, other.content())));
        List<Seen> one = byFill.get(0);
        List<Seen> other = byFill.get(1);
        varying.stream().forEach(at -> {
            boolean follows = isSteady(one, at)
                    && isSteady(other, at)
                    && one.get(0).content()[at] != other.get(0).content()[at];
            if (follows || (showsFill(one, at) && showsFill(other, at))) {
                garbage.set(at);
            }
        });
        return garbage;
    }

    private static boolean isSteady(List<Seen> group, int at) {
        for (Seen each : group) {
            if (each.content()[at] != group.get(0).content()[at]) {
                return false;
            }
        }
        return true;
    }

    private static boolean showsFill(List<Seen> group, int at) {
        for (Seen each : group) {
            if (each.content()[at] == (byte) each.fill()) {
                return true;
            }
        }
        return false;
    }
}
