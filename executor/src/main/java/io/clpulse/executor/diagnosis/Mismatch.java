package io.clpulse.executor.diagnosis;

import io.clpulse.executor.diagnosis.MemoryType.Field;
import io.clpulse.executor.piglit.Scalar;
import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * The scalars of one type in which two contents differ by more than the margin.
 *
 * @param garbage the bytes that were left out
 */
@SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared as a record.
record Mismatch(Field field, byte[] expected, byte[] got, BitSet wrong, BitSet garbage, Margin margin) {

    /** Infinite where only one of the two is finite. */
    double largestGap() {
        Scalar scalar = field.scalar();
        ByteBuffer wanted = Slots.view(expected);
        ByteBuffer values = Slots.view(got);
        return wrong.stream()
                .mapToDouble(slot -> Math.abs(number(scalar.get(wanted, slot)) - number(scalar.get(values, slot))))
                .map(gap -> Double.isNaN(gap) ? Double.POSITIVE_INFINITY : gap)
                .max()
                .orElse(0);
    }

    ExpectedMemory toCheck(LaunchOutput output, boolean anyOrder) {
        Scalar scalar = field.scalar();
        BitSet ignored = new BitSet();
        if (!anyOrder) {
            ignored.or(Slots.touching(scalar, garbage));
            for (int slot = 0; slot < expected.length / scalar.bytes(); slot++) {
                if (!field.owns(slot)) {
                    ignored.set(slot);
                }
            }
        }
        return new ExpectedMemory(
                output.memory(),
                output.argument(),
                output.label(),
                scalar,
                expected,
                got,
                Slots.ranges(scalar, ignored),
                anyOrder ? Margin.EXACT : margin,
                anyOrder);
    }

    private double number(long bits) {
        return field.scalar().isFloating()
                ? field.scalar().floating(bits)
                : (double) field.scalar().integer(bits);
    }
}
