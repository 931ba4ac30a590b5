package io.clpulse.executor.opencl;

import org.jocl.CL;
import org.jocl.CLException;

/** The compiler refused a program. */
public final class BuildException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean blamesProgram;

    BuildException(CLException cause, String log) {
        super((ApiErrors.describe(cause) + "\n" + log).strip(), cause);
        this.blamesProgram = cause.getStatus() == CL.CL_BUILD_PROGRAM_FAILURE
                || cause.getStatus() == CL.CL_INVALID_BUILD_OPTIONS
                || cause.getStatus() == CL.CL_INVALID_BINARY;
    }

    /** False when the driver could not have built anything, as when it has no compiler or no memory. */
    public boolean blamesProgram() {
        return blamesProgram;
    }
}
