package io.clpulse.executor.piglit;

import io.clpulse.executor.opencl.Image;

/** What a kernel is given at one index. */
sealed interface Argument {
    /** A scalar or vector. */
    record Value(ArgumentContents contents) implements Argument {}

    record Local(int bytes) implements Argument {}

    record NullBuffer() implements Argument {}

    record Buffer(ArgumentContents contents) implements Argument {}

    record Picture(ArgumentContents contents, Image.Shape shape) implements Argument {}

    /** The modes are OpenCL's constants. */
    record Sampler(boolean normalized, int addressing, int filter) implements Argument {}
}
