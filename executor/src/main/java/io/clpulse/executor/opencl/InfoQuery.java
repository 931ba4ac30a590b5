package io.clpulse.executor.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/** One of OpenCL's clGet...Info calls, bound to its object. */
@FunctionalInterface
interface InfoQuery {
    void get(int parameter, long size, @Nullable Pointer value, long @Nullable [] sizeReturned);

    default byte[] bytes(int parameter) {
        long[] size = new long[1];
        get(parameter, 0, null, size);
        byte[] value = new byte[Math.toIntExact(size[0])];
        if (value.length > 0) {
            get(parameter, value.length, Pointer.to(value), null);
        }
        return value;
    }

    /** Drivers pad their strings with spaces and NULs. */
    default String text(int parameter) {
        return new String(bytes(parameter), UTF_8).trim();
    }

    default Set<String> words(int parameter) {
        return Pattern.compile("\\s+").splitAsStream(text(parameter)).collect(Collectors.toUnmodifiableSet());
    }

    /** An unsigned number of 32 or 64 bits. */
    default long number(int parameter) {
        ByteBuffer value = ByteBuffer.wrap(bytes(parameter)).order(ByteOrder.nativeOrder());
        return value.remaining() == Long.BYTES ? value.getLong() : Integer.toUnsignedLong(value.getInt());
    }

    /** An array of size_t. */
    default List<Long> sizes(int parameter) {
        ByteBuffer value = ByteBuffer.wrap(bytes(parameter)).order(ByteOrder.nativeOrder());
        List<Long> sizes = new ArrayList<>();
        while (value.hasRemaining()) {
            sizes.add(value.getLong());
        }
        return List.copyOf(sizes);
    }
}
