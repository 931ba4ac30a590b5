package io.clpulse.executor.diagnosis;

import io.clpulse.executor.piglit.Scalar;
import java.util.List;

/**
 * What one memory object must hold after a launch, read as elements from its first byte.
 *
 * @param memory its index in the launch's memory
 * @param argument the first that leads to it
 * @param label as in "argument 2 (dst)"
 * @param expected the whole object, as is {@code got}
 * @param ignored in order, and whole elements
 * @param anyOrder whether the elements may come in any order; then nothing is ignored and the margin is exact
 */
@SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared as a record.
public record ExpectedMemory(
        int memory,
        int argument,
        String label,
        Scalar element,
        byte[] expected,
        byte[] got,
        List<ByteRange> ignored,
        Margin margin,
        boolean anyOrder) {

    /** The end is past its last byte. */
    public record ByteRange(int start, int end) {}
}
