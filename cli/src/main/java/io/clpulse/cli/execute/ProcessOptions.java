package io.clpulse.cli.execute;

import io.clpulse.schemas.problem.InputException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code exec} and {@code suite} that say how a program is watched. */
final class ProcessOptions {
    private static final double MIN_TIMEOUT_SECONDS = 0.001;
    private static final double MAX_TIMEOUT_SECONDS = 1e9;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "The limit for each test. Default: none, unless a suite's source has one.")
    @Nullable
    Double timeoutSeconds;

    @Option(names = "--no-trace", description = "Do not load the OpenCL layer that records launches.")
    boolean untraced;

    @Nullable
    Duration timeout() {
        if (timeoutSeconds == null) {
            return null;
        }
        if (!(timeoutSeconds >= MIN_TIMEOUT_SECONDS && timeoutSeconds <= MAX_TIMEOUT_SECONDS)) {
            throw new InputException("--timeout takes a positive number of seconds, not " + timeoutSeconds + ".");
        }
        return Duration.ofMillis(Math.round(timeoutSeconds * 1000));
    }
}
