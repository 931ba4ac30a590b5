package io.clpulse.executor.diagnosis;

import io.clpulse.executor.diagnosis.MemoryType.Field;
import io.clpulse.executor.piglit.Scalar;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * A memory object of a launch, and how two of its contents are compared.
 *
 * @param origin the byte at which the argument starts
 */
@SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared as a record.
record LaunchOutput(
        int memory, int argument, String label, long origin, MemoryType type, Rounding rounding, byte[] before) {
    /** Values that lie on a rounding boundary are a minority; a wrong rounding mode moves half of all. */
    private static final int ONE_IN_SO_MANY_MAY_ROUND = 4;

    /** Every bit counts but those of padding and garbage. */
    List<Mismatch> exactly(byte[] expected, byte[] got, BitSet garbage) {
        return compare(expected, got, garbage, true);
    }

    /** What is left when each side may round in its own way, whichever of its possible types the memory has. */
    List<Mismatch> beyondRounding(byte[] expected, byte[] got, BitSet garbage) {
        BitSet unknown = type.opaque() ? withUnwritten(garbage, expected, got) : garbage;
        List<Mismatch> found = compare(expected, got, unknown, false);
        boolean excused = !found.isEmpty()
                && type.guesses().stream()
                        .anyMatch(guess -> compare(Field.whole(guess), expected, got, unknown, false)
                                .isEmpty());
        return excused ? List.of() : found;
    }

    boolean mayHoldFloats() {
        return type.fields().stream().anyMatch(field -> field.scalar().isFloating())
                || type.guesses().stream().anyMatch(Scalar::isFloating);
    }

    boolean isPermutation(byte[] one, byte[] other) {
        return Slots.isPermutation(type.scalar(), one, other);
    }

    private List<Mismatch> compare(byte[] expected, byte[] got, BitSet garbage, boolean exact) {
        return type.fields().stream()
                .flatMap(field -> compare(field, expected, got, garbage, exact).stream())
                .toList();
    }

    /** The margin that is returned is the widest under which the fault still shows, so that it suits any good driver. */
    private Optional<Mismatch> compare(Field field, byte[] expected, byte[] got, BitSet garbage, boolean exact) {
        Scalar scalar = field.scalar();
        BitSet differing = owned(field, Slots.differing(scalar, expected, got), garbage);
        if (differing.isEmpty()) {
            return Optional.empty();
        }
        BitSet written = owned(field, Slots.differing(scalar, before, expected), garbage);
        written.or(differing);
        Margin margin = exact && !scalar.isFloating() ? Margin.EXACT : rounding.margin(scalar, expected, written);
        ByteBuffer wanted = Slots.view(expected);
        ByteBuffer values = Slots.view(got);
        BitSet beyond = new BitSet();
        differing.stream().forEach(slot -> {
            long one = scalar.get(wanted, slot);
            long other = scalar.get(values, slot);
            if (!margin.accepts(scalar, one, other) && !rounding.excusesNonFinite(scalar, one, other)) {
                beyond.set(slot);
            }
        });
        if (!beyond.isEmpty()) {
            return Optional.of(new Mismatch(field, expected, got, beyond, garbage, margin));
        }
        int span = Math.max(written.cardinality(), differing.length() - differing.nextSetBit(0));
        boolean rounded = scalar.isFloating()
                || rounding.pixels()
                || rounding.precision() == Rounding.Precision.FILTERED
                || differing.cardinality() <= Math.max(1, span / ONE_IN_SO_MANY_MAY_ROUND);
        return rounded && !exact
                ? Optional.empty()
                : Optional.of(new Mismatch(field, expected, got, differing, garbage, Margin.EXACT));
    }

    private static BitSet owned(Field field, BitSet slots, BitSet garbage) {
        slots.andNot(Slots.touching(field.scalar(), garbage));
        for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
            if (!field.owns(slot)) {
                slots.clear(slot);
            }
        }
        return slots;
    }

    /** Where one side wrote and the other did not, there may be padding. */
    private BitSet withUnwritten(BitSet garbage, byte[] expected, byte[] got) {
        BitSet bytes = Slots.differing(Scalar.UCHAR, before, expected);
        bytes.xor(Slots.differing(Scalar.UCHAR, before, got));
        bytes.or(garbage);
        return bytes;
    }
}
