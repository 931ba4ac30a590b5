package io.clpulse.executor.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jocl.CL;

/**
 * What a run records of its device, whether a worker asks the driver or the trace layer does. A constant's name in
 * lower case is the property's. Loads no native code.
 */
public enum DeviceProperty {
    DEVICE_TYPE(CL.CL_DEVICE_TYPE, answer -> typeName(number(answer))),
    DEVICE_VENDOR(CL.CL_DEVICE_VENDOR, DeviceProperty::text),
    DEVICE_VERSION(CL.CL_DEVICE_VERSION, DeviceProperty::text),
    OPENCL_C_VERSION(CL.CL_DEVICE_OPENCL_C_VERSION, DeviceProperty::text),
    PLATFORM_VERSION(CL.CL_PLATFORM_VERSION, DeviceProperty::text),
    COMPUTE_UNITS(CL.CL_DEVICE_MAX_COMPUTE_UNITS),
    MAX_WORK_GROUP_SIZE(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE),
    MAX_WORK_ITEM_SIZES(CL.CL_DEVICE_MAX_WORK_ITEM_SIZES, DeviceProperty::sizes),
    MAX_SUB_GROUPS(0x105C),
    GLOBAL_MEMORY_BYTES(CL.CL_DEVICE_GLOBAL_MEM_SIZE),
    LOCAL_MEMORY_BYTES(CL.CL_DEVICE_LOCAL_MEM_SIZE),
    MAX_ALLOCATION_BYTES(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
    MAX_CONSTANT_BUFFER_BYTES(CL.CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
    MAX_CONSTANT_ARGUMENTS(CL.CL_DEVICE_MAX_CONSTANT_ARGS),
    MAX_PARAMETER_BYTES(CL.CL_DEVICE_MAX_PARAMETER_SIZE),
    PRINTF_BUFFER_BYTES(CL.CL_DEVICE_PRINTF_BUFFER_SIZE),
    ADDRESS_BITS(CL.CL_DEVICE_ADDRESS_BITS),
    BASE_ALIGNMENT_BITS(CL.CL_DEVICE_MEM_BASE_ADDR_ALIGN),
    IMAGE_SUPPORT(CL.CL_DEVICE_IMAGE_SUPPORT, answer -> String.valueOf(number(answer) != 0)),
    MAX_IMAGE2D_WIDTH(CL.CL_DEVICE_IMAGE2D_MAX_WIDTH),
    MAX_IMAGE2D_HEIGHT(CL.CL_DEVICE_IMAGE2D_MAX_HEIGHT),
    MAX_IMAGE3D_WIDTH(CL.CL_DEVICE_IMAGE3D_MAX_WIDTH),
    MAX_IMAGE3D_HEIGHT(CL.CL_DEVICE_IMAGE3D_MAX_HEIGHT),
    MAX_IMAGE3D_DEPTH(CL.CL_DEVICE_IMAGE3D_MAX_DEPTH),
    MAX_READ_IMAGES(CL.CL_DEVICE_MAX_READ_IMAGE_ARGS),
    MAX_WRITE_IMAGES(CL.CL_DEVICE_MAX_WRITE_IMAGE_ARGS),
    MAX_SAMPLERS(CL.CL_DEVICE_MAX_SAMPLERS),
    SINGLE_FP_CONFIG(CL.CL_DEVICE_SINGLE_FP_CONFIG, DeviceProperty::bits),
    DOUBLE_FP_CONFIG(CL.CL_DEVICE_DOUBLE_FP_CONFIG, DeviceProperty::bits),
    SVM_CAPABILITIES(CL.CL_DEVICE_SVM_CAPABILITIES, DeviceProperty::bits),
    TIMER_RESOLUTION_NS(CL.CL_DEVICE_PROFILING_TIMER_RESOLUTION),
    IL_VERSIONS(0x105B, DeviceProperty::words),
    EXTENSIONS(CL.CL_DEVICE_EXTENSIONS, DeviceProperty::words);

    private final int query;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a function without state.
    private final Function<byte[], String> form;

    DeviceProperty(int query) {
        this(query, answer -> Long.toUnsignedString(number(answer)));
    }

    DeviceProperty(int query, Function<byte[], String> form) {
        this.query = query;
        this.form = form;
    }

    /** The CL_DEVICE_ or CL_PLATFORM_ constant. */
    public int query() {
        return query;
    }

    /** Leaves out a property whose query the driver refused. */
    public static Map<String, String> read(IntFunction<Optional<byte[]>> answers) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (DeviceProperty property : values()) {
            answers.apply(property.query)
                    .map(property.form)
                    .ifPresent(value -> properties.put(property.name().toLowerCase(Locale.ROOT), value));
        }
        return properties;
    }

    /** Drivers pad their strings with spaces and NULs. */
    public static String text(byte[] answer) {
        return new String(answer, UTF_8).trim();
    }

    /** An unsigned number of 32 or 64 bits. */
    static long number(byte[] answer) {
        ByteBuffer value = ByteBuffer.wrap(answer).order(ByteOrder.nativeOrder());
        if (answer.length == Long.BYTES) {
            return value.getLong();
        }
        return answer.length < Integer.BYTES ? 0 : Integer.toUnsignedLong(value.getInt());
    }

    /** An array of size_t. */
    static long[] numbers(byte[] answer) {
        long[] numbers = new long[answer.length / Long.BYTES];
        ByteBuffer.wrap(answer).order(ByteOrder.nativeOrder()).asLongBuffer().get(numbers);
        return numbers;
    }

    static String typeName(long bits) {
        if ((bits & CL.CL_DEVICE_TYPE_GPU) != 0) {
            return "gpu";
        }
        if ((bits & CL.CL_DEVICE_TYPE_CPU) != 0) {
            return "cpu";
        }
        return (bits & CL.CL_DEVICE_TYPE_ACCELERATOR) != 0 ? "accelerator" : "custom";
    }

    private static String sizes(byte[] answer) {
        return Arrays.stream(numbers(answer)).mapToObj(Long::toUnsignedString).collect(joining("x"));
    }

    private static String bits(byte[] answer) {
        return "0x" + Long.toHexString(number(answer));
    }

    private static String words(byte[] answer) {
        return Arrays.stream(text(answer).split("\\s+")).distinct().sorted().collect(joining(" "));
    }
}
