package io.clpulse.cli.process;

import io.clpulse.cli.terminal.Terminal;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.util.Arrays;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The process's exit statuses, and how a failure becomes one. */
public final class ExitStatus {
    public static final int OK = 0;
    public static final int NOT_PASSED = 1;
    public static final int USAGE = 2;
    public static final int ENVIRONMENT = 3;

    private ExitStatus() {}

    /** Tells the user in one line, leaves the stack trace to the log file, and returns the status to exit with. */
    public static int report(Throwable failure) {
        if (failure instanceof InputException || failure instanceof EnvironmentException) {
            Terminal.error(Problems.reason(failure));
        } else if (failure instanceof OutOfMemoryError) {
            Terminal.error("out of memory. Raise the limit with CLPULSE_JAVA_OPTS=-Xmx4g.");
        } else if (Logging.isToFile()) {
            Terminal.error("unexpected failure: " + failure + ". The log in the data folder has the details.");
        } else {
            Terminal.error("unexpected failure: " + failure + " at "
                    + Arrays.stream(failure.getStackTrace()).limit(3).toList());
        }
        Logger.getLogger("clpulse").log(Level.SEVERE, "The command failed", failure);
        return failure instanceof InputException ? USAGE : ENVIRONMENT;
    }
}
