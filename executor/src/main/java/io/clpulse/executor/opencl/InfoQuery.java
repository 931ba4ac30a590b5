package io.clpulse.executor.opencl;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/** One of OpenCL's clGet...Info calls, bound to its object. */
@FunctionalInterface
public interface InfoQuery {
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

    /** Empty when the driver is too old for the parameter. */
    default Optional<byte[]> bytesIfKnown(int parameter) {
        try {
            return Optional.of(bytes(parameter));
        } catch (CLException refused) {
            return Optional.empty();
        }
    }

    default String text(int parameter) {
        return DeviceProperty.text(bytes(parameter));
    }

    default Set<String> words(int parameter) {
        return Pattern.compile("\\s+").splitAsStream(text(parameter)).collect(Collectors.toUnmodifiableSet());
    }

    default long number(int parameter) {
        return DeviceProperty.number(bytes(parameter));
    }

    default List<Long> sizes(int parameter) {
        return Arrays.stream(DeviceProperty.numbers(bytes(parameter))).boxed().toList();
    }
}
