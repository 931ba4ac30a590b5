package io.clpulse.executor.piglit;

import io.clpulse.executor.opencl.HostMemory;
import io.clpulse.schemas.Names;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How an argument lies in memory. Components are counted without the padding that follows each 3-vector.
 *
 * @param width the components in an element
 * @param length the number of elements
 */
record ArgumentLayout(Scalar scalar, int width, int length) {
    private static final long MOST_BYTES = 1L << 30;
    private static final Pattern TYPE = Pattern.compile("(u?char|u?short|u?int|u?long|half|float|double)(2|3|4|8|16)?");

    /** The type is as in float4. */
    static ArgumentLayout of(String type, long length) {
        Matcher parts = TYPE.matcher(type);
        if (!parts.matches()) {
            throw MalformedException.expected("a type such as int or float4", type);
        }
        Scalar scalar = Names.parse(Scalar.class, parts.group(1));
        int width = parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2));
        if (length > MOST_BYTES / ((long) stride(width) * scalar.bytes())) {
            throw new MalformedException(
                    "%d elements of %s pass the limit of 1 GiB for an argument".formatted(length, type));
        }
        return new ArgumentLayout(scalar, width, (int) length);
    }

    int components() {
        return length * width;
    }

    int bytes() {
        return length * stride(width) * scalar.bytes();
    }

    long get(ByteBuffer memory, int component) {
        return scalar.get(memory, slot(component));
    }

    /** New memory in which these bits repeat over the components. */
    ByteBuffer fill(long[] bits) {
        ByteBuffer memory = HostMemory.of(bytes());
        int elements = Math.min(length, bits.length);
        for (int component = 0; component < elements * width; component++) {
            scalar.put(memory, slot(component), bits[component % bits.length]);
        }
        for (int filled = bytes() / length * elements; filled < bytes(); filled *= 2) {
            memory.put(filled, memory, 0, Math.min(filled, bytes() - filled));
        }
        return memory;
    }

    private int slot(int component) {
        return width == 3 ? component + component / 3 : component;
    }

    private static int stride(int width) {
        return width == 3 ? 4 : width;
    }
}
