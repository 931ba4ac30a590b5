package io.clpulse.executor.opencl;

import io.clpulse.schemas.Payloads;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What was enqueued.
 *
 * @param type the CL_COMMAND_ name in lower case without its prefix
 */
public record Command(
        String type,
        @Nullable String kernel,
        @Nullable String globalSize,
        @Nullable String localSize,
        @Nullable Long sizeBytes,
        @Nullable String buildId)
        implements Serializable {

    static Command transfer(String type, long bytes) {
        return new Command(type, null, null, null, bytes, null);
    }

    static Command launch(Kernel kernel, WorkRange range) {
        String local = range.local() == null ? null : WorkRange.text(range.local());
        return new Command(
                Payloads.KERNEL_COMMAND, kernel.name(), WorkRange.text(range.global()), local, null, kernel.buildId());
    }
}
