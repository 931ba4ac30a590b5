package io.clpulse.executor.diagnosis;

import io.clpulse.executor.piglit.Scalar;
import java.util.BitSet;
import java.util.List;

/**
 * How to read a memory object.
 *
 * @param name as in "float4"
 * @param fields one for each scalar type in it; a byte that belongs to none is padding
 * @param guesses other types that it may have, where the kernel's declaration does not settle that
 * @param opaque whether it may hold padding in unknown places
 */
record MemoryType(String name, List<Field> fields, List<Scalar> guesses, boolean opaque) {

    /** The scalars of one type: those that start at these offsets in each item of {@code stride} bytes. */
    record Field(Scalar scalar, int stride, BitSet offsets) {
        static Field whole(Scalar scalar) {
            return new Field(scalar, scalar.bytes(), BitSet.valueOf(new long[] {1}));
        }

        boolean owns(int slot) {
            return offsets.get(slot * scalar.bytes() % stride);
        }

        /** For items that start at this byte. */
        Field from(long origin) {
            BitSet moved = new BitSet();
            offsets.stream().forEach(offset -> moved.set((int) ((offset + origin) % stride)));
            return origin % scalar.bytes() == 0 ? new Field(scalar, stride, moved) : whole(Scalar.UCHAR);
        }
    }

    /** A vector of three takes the room of four. */
    static MemoryType of(Scalar scalar, int lanes) {
        BitSet offsets = new BitSet();
        for (int lane = 0; lane < lanes; lane++) {
            offsets.set(lane * scalar.bytes());
        }
        Field field = new Field(scalar, (lanes == 3 ? 4 : lanes) * scalar.bytes(), offsets);
        return new MemoryType(
                DiagnosisWords.name(scalar) + (lanes == 1 ? "" : lanes), List.of(field), List.of(), false);
    }

    MemoryType from(long origin) {
        return new MemoryType(
                name, fields.stream().map(field -> field.from(origin)).toList(), guesses, opaque);
    }

    MemoryType orElse(List<Scalar> others) {
        return new MemoryType(name, fields, others, opaque);
    }

    int stride() {
        return fields.get(0).stride();
    }

    Scalar scalar() {
        return fields.get(0).scalar();
    }
}
