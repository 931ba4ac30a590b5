package io.clpulse.executor.reproducer;

import io.clpulse.executor.piglit.Scalar;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Bytes as numbers that can be written down. */
record Elements(ByteBuffer memory, Scalar scalar) {
    Elements(byte[] bytes, Scalar scalar) {
        this(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()), scalar);
    }

    /** In the wished type only if its numbers, read back, give the same bits. */
    static Elements of(byte[] bytes, @Nullable Scalar wished) {
        if (wished != null && wished != Scalar.HALF && bytes.length % wished.bytes() == 0) {
            Elements typed = new Elements(bytes, wished);
            if (typed.areFinite()) {
                return typed;
            }
        }
        return new Elements(bytes, bytes.length % Integer.BYTES == 0 ? Scalar.UINT : Scalar.UCHAR);
    }

    int count() {
        return memory.capacity() / scalar.bytes();
    }

    long bits(int index) {
        return scalar.get(memory, index);
    }

    boolean areFinite() {
        return !scalar.isFloating()
                || IntStream.range(0, count()).allMatch(index -> Double.isFinite(scalar.floating(bits(index))));
    }

    String text(int index) {
        long bits = bits(index);
        if (!scalar.isFloating()) {
            return scalar.describe(bits);
        }
        double value = scalar.floating(bits);
        // A float's shortest digits are read as a double first, and rounding twice may give its neighbour.
        String brief = Float.toString((float) value);
        boolean suffices = scalar != Scalar.DOUBLE && (float) Double.parseDouble(brief) == (float) value;
        return (suffices ? brief : Double.toString(value)).toLowerCase(Locale.ROOT);
    }

    String inC(int index) {
        boolean needsSuffix =
                (scalar == Scalar.LONG && bits(index) == Long.MIN_VALUE) || (scalar == Scalar.ULONG && bits(index) < 0);
        return needsSuffix ? "0x%xu".formatted(bits(index)) : text(index);
    }
}
