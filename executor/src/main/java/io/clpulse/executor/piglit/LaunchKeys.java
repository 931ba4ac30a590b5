package io.clpulse.executor.piglit;

import io.clpulse.executor.opencl.WorkRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys that a [test] inherits from the [config]. Sizes always have three numbers. */
record LaunchKeys(
        @Nullable String kernel,
        boolean expectsMismatch,
        int dimensions,
        List<Long> global,
        @Nullable List<Long> local,
        @Nullable List<Long> offset) {
    static final LaunchKeys DEFAULTS = new LaunchKeys(null, false, 1, List.of(1L, 1L, 1L), List.of(1L, 1L, 1L), null);

    LaunchKeys with(String key, String value, String section) {
        return switch (key) {
            case "kernel_name" ->
                new LaunchKeys(
                        Literals.isNull(value) ? null : value, expectsMismatch, dimensions, global, local, offset);
            case "expect_test_fail" -> new LaunchKeys(kernel, Literals.bool(value), dimensions, global, local, offset);
            case "dimensions" ->
                new LaunchKeys(kernel, expectsMismatch, Literals.within(value, 1, 3), global, local, offset);
            case "global_size" -> new LaunchKeys(kernel, expectsMismatch, dimensions, sizes(value), local, offset);
            case "local_size" ->
                new LaunchKeys(kernel, expectsMismatch, dimensions, global, sizesOrNull(value), offset);
            case "global_offset" ->
                new LaunchKeys(kernel, expectsMismatch, dimensions, global, local, sizesOrNull(value));
            default -> throw MalformedException.expected("a key of [" + section + "]", key);
        };
    }

    WorkRange range() {
        return new WorkRange(
                global.subList(0, dimensions),
                local == null ? null : local.subList(0, dimensions),
                offset == null ? null : offset.subList(0, dimensions));
    }

    private static @Nullable List<Long> sizesOrNull(String value) {
        return Literals.isNull(value) ? null : sizes(value);
    }

    private static List<Long> sizes(String value) {
        List<String> words = ValueWords.split(value);
        if (words.size() != 3) {
            throw MalformedException.expected("three numbers", value);
        }
        return words.stream().map(Literals::unsigned).toList();
    }
}
