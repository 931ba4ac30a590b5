package io.clpulse.executor.diagnosis;

import io.clpulse.executor.diagnosis.ExpectedMemory.ByteRange;
import io.clpulse.executor.piglit.Scalar;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Sets of the places in a content at which scalars of one type lie. */
final class Slots {
    private Slots() {}

    static ByteBuffer view(byte[] content) {
        return ByteBuffer.wrap(content).order(ByteOrder.nativeOrder());
    }

    static BitSet differing(Scalar scalar, byte[] one, byte[] other) {
        BitSet slots = new BitSet();
        int width = scalar.bytes();
        int end = one.length / width * width;
        int at = 0;
        while (at < end) {
            int skipped = one[at] == other[at] ? Arrays.mismatch(one, at, end, other, at, end) : 0;
            if (skipped < 0) {
                break;
            }
            int slot = (at + skipped) / width;
            slots.set(slot);
            at = (slot + 1) * width;
        }
        return slots;
    }

    /** Those that hold any of these bytes. */
    static BitSet touching(Scalar scalar, BitSet bytes) {
        BitSet slots = new BitSet();
        bytes.stream().forEach(at -> slots.set(at / scalar.bytes()));
        return slots;
    }

    /** About this many, from all over. */
    static IntStream some(BitSet slots, int count) {
        int step = Math.max(1, slots.cardinality() / count) | 1;
        int[] seen = {0};
        return slots.stream().filter(slot -> seen[0]++ % step == 0);
    }

    static List<ByteRange> ranges(Scalar scalar, BitSet slots) {
        List<ByteRange> ranges = new ArrayList<>();
        int start = slots.nextSetBit(0);
        while (start >= 0) {
            int end = slots.nextClearBit(start);
            ranges.add(new ByteRange(start * scalar.bytes(), end * scalar.bytes()));
            start = slots.nextSetBit(end);
        }
        return ranges;
    }

    static boolean isPermutation(Scalar scalar, byte[] one, byte[] other) {
        BitSet moved = differing(scalar, one, other);
        return Arrays.equals(sorted(scalar, one, moved), sorted(scalar, other, moved));
    }

    private static long[] sorted(Scalar scalar, byte[] content, BitSet slots) {
        ByteBuffer values = view(content);
        return slots.stream()
                .mapToLong(slot -> scalar.get(values, slot))
                .sorted()
                .toArray();
    }
}
