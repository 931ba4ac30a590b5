package io.clpulse.executor.piglit;

import io.clpulse.executor.opencl.Image;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel should leave in one of its arguments.
 *
 * @param image null for a buffer
 */
record Output(
        int index, int line, ArgumentContents.Listed expected, Tolerance tolerance, Image.@Nullable Shape image) {}
