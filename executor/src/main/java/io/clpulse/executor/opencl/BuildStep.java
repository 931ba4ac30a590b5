package io.clpulse.executor.opencl;

import io.clpulse.schemas.avro.ProgramForm;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A build is told of twice: before the driver sees it, and when it has ended. */
public sealed interface BuildStep extends Serializable {
    /** A binary's source is empty. */
    record Begun(String id, ProgramForm form, String source, String options) implements BuildStep {}

    /** The error is null on success, and the kernels' names when the driver gives none. */
    record Ended(
            @Nullable Integer error, String log, @Nullable String kernels) implements BuildStep {}
}
