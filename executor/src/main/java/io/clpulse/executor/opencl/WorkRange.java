package io.clpulse.executor.opencl;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The work-items of a launch, with a size for each dimension. A null local size is left to the driver. */
public record WorkRange(
        List<Long> global,
        @Nullable List<Long> local,
        @Nullable List<Long> offset) implements Serializable {
    public static WorkRange of(long... global) {
        return new WorkRange(Arrays.stream(global).boxed().toList(), null, null);
    }

    /** As in 1024x768. */
    public static String text(List<Long> sizes) {
        return sizes.stream().map(Long::toUnsignedString).collect(joining("x"));
    }
}
