package io.clpulse.cli.explain;

import io.clpulse.executor.capture.CaptureLimits;
import io.clpulse.executor.explain.ExplainSettings;
import io.clpulse.executor.replay.ReplayTarget;
import io.clpulse.schemas.problem.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code explain}, {@code exec} and {@code suite} that say how failures are explained. */
public final class ExplainOptions {
    private static final int DEFAULT_BUDGET_SECONDS = 600;
    private static final int DEFAULT_RERUNS = 50;
    private static final int MOST = 1_000_000;
    private static final int MEGABYTE_BITS = 20;

    @Option(
            names = "--reference",
            paramLabel = "DEVICE",
            description = "Compare each launch with this device's: an index, or a part of a name.")
    @Nullable
    String reference;

    @Option(
            names = "--reference-env",
            paramLabel = "NAME=VALUE",
            split = "\n",
            hideParamSyntax = true,
            description = "Compare with the driver that this variable chooses. Repeatable.")
    List<String> referenceVariables = new ArrayList<>();

    @Option(names = "--evidence", paramLabel = "DIR", description = "Also write each reproducer to a folder in DIR.")
    @Nullable
    Path evidence;

    @Option(
            names = "--explain-budget",
            paramLabel = "SECONDS",
            description = "The time for explaining a run's failures. Default: " + DEFAULT_BUDGET_SECONDS + ".")
    double budgetSeconds = DEFAULT_BUDGET_SECONDS;

    @Option(
            names = "--explain-reruns",
            paramLabel = "N",
            description = "Rerun a flake at most N times to see it fail. Default: " + DEFAULT_RERUNS + ".")
    int reruns = DEFAULT_RERUNS;

    @Option(names = "--capture-mb", paramLabel = "N", description = "The most that a capture stores. Default: 2048.")
    long megabytes = CaptureLimits.DEFAULT.bytes() >> MEGABYTE_BITS;

    @Option(
            names = "--capture-launches",
            paramLabel = "N",
            description = "The most launches in a capture. Default: 20000.")
    long launches = CaptureLimits.DEFAULT.launches();

    /** Refuses what is wrong with them before any test runs. The environment is that of the tests. */
    public ExplainSettings settings(@Nullable Duration timeout, Map<String, String> environment) {
        if (!(budgetSeconds > 0 && budgetSeconds <= MOST)) {
            throw new InputException(
                    "--explain-budget takes seconds above 0 and up to %d, not %s.".formatted(MOST, budgetSeconds));
        }
        ExplainSettings settings = new ExplainSettings(
                reference == null && referenceVariables.isEmpty() ? null : new ReplayTarget(reference, variables()),
                evidence == null ? null : writable(evidence),
                Duration.ofMillis((long) Math.ceil(budgetSeconds * 1000)),
                (int) bounded("--explain-reruns", reruns),
                new CaptureLimits(
                        bounded("--capture-mb", megabytes) << MEGABYTE_BITS, bounded("--capture-launches", launches)),
                timeout);
        settings.checkReference(environment);
        return settings;
    }

    private Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>();
        for (String assignment : referenceVariables) {
            if (!assignment.matches("[A-Za-z_]\\w*=[^\\x00]*")) {
                throw new InputException(
                        "--reference-env takes NAME=VALUE, not '%s'. NAME= makes it empty.".formatted(assignment));
            }
            int equals = assignment.indexOf('=');
            variables.put(assignment.substring(0, equals), assignment.substring(equals + 1));
        }
        return variables;
    }

    /** It is made only once there is a reproducer. */
    private static Path writable(Path folder) {
        Path existing = folder.toAbsolutePath();
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            throw new InputException("--evidence takes a folder, and %s %s."
                    .formatted(existing, Files.isDirectory(existing) ? "cannot be written" : "is a file"));
        }
        return folder;
    }

    private static long bounded(String option, long value) {
        if (value < 1 || value > MOST) {
            throw new InputException("%s takes a number from 1 to %d, not %d.".formatted(option, MOST, value));
        }
        return value;
    }
}
