package io.clpulse.executor.capture;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * An allocation that a launch can reach. Of a large buffer that it reaches through sub-buffers alone, this is the part
 * that they span.
 *
 * @param flags the CL_MEM_ bits with which it was made, those about the host included
 * @param before null only if the launch is omitted
 * @param after null if the kernel did not end well, or a limit was reached
 */
public record CapturedMemory(
        Kind kind,
        long size,
        long flags,
        @Nullable CapturedBytes before,
        @Nullable CapturedBytes after) implements Serializable {

    /** An image's content is its pixels without padding. An image made from a buffer has that buffer's memory. */
    public enum Kind {
        BUFFER,
        IMAGE,
        SVM
    }
}
