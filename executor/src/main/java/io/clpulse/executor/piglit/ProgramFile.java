package io.clpulse.executor.piglit;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed .cl or .program_test file.
 *
 * @param kernel the one that the [config] names
 */
record ProgramFile(
        Program program,
        String buildOptions,
        boolean expectsBuildFailure,
        Requirements requirements,
        @Nullable String kernel,
        List<KernelCase> cases) {

    /** The text is the program itself, or the name of the file that holds it. */
    record Program(boolean binary, boolean inFile, String text, int line) {}
}
