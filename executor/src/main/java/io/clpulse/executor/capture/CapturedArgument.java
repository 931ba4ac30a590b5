package io.clpulse.executor.capture;

import java.io.Serializable;
import java.util.HexFormat;

/** What a kernel's argument was set to. Each {@code memory} is an index into {@link CapturedLaunch#memory}. */
public sealed interface CapturedArgument extends Serializable {
    /** A scalar, vector or struct. Without a declaration, a null buffer may be here too, as zeros. */
    record Value(String hex) implements CapturedArgument {
        public byte[] bytes() {
            return HexFormat.of().parseHex(hex);
        }
    }

    /** Set with a size and no value. Without a declaration, one of a pointer's size may be a null buffer. */
    record Local(long size) implements CapturedArgument {}

    /** A null buffer or SVM pointer. */
    record NullPointer() implements CapturedArgument {}

    /** The whole of its memory, unless it is a sub-buffer. */
    record Buffer(int memory, long offset, long size, boolean subBuffer) implements CapturedArgument {}

    /** A pointer into a coarse-grained allocation. */
    record SvmPointer(int memory, long offset) implements CapturedArgument {}

    /**
     * An image. The numbers are those of cl_image_desc and cl_image_format, so a dimension that it lacks is 0.
     *
     * @param offset where it starts in a buffer's memory; else 0
     * @param rowPitch of a 2D image in a buffer's memory; else 0
     */
    record Pixels(
            int memory,
            long offset,
            int type,
            int channelOrder,
            int channelType,
            int pixelBytes,
            long width,
            long height,
            long depth,
            long arraySize,
            long rowPitch)
            implements CapturedArgument {}

    /** The arguments of clCreateSampler. */
    record Sampler(boolean normalized, int addressing, int filter) implements CapturedArgument {}

    /** Never set, or set to something for which the launch is omitted. */
    record Unset() implements CapturedArgument {}
}
