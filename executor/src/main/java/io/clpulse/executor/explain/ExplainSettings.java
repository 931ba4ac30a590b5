package io.clpulse.executor.explain;

import static java.util.stream.Collectors.joining;

import io.clpulse.executor.capture.CaptureLimits;
import io.clpulse.executor.diagnosis.Diagnoser;
import io.clpulse.executor.host.DriverVariables;
import io.clpulse.executor.replay.ReplayTarget;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to explain a run's failures.
 *
 * @param evidence the folder that gets each reproducer, beside the run
 * @param budget for all failures of one run
 * @param reruns the most for a test that keeps passing under capture
 * @param timeout the user's limit for a test
 */
public record ExplainSettings(
        @Nullable ReplayTarget reference,
        @Nullable Path evidence,
        Duration budget,
        int reruns,
        CaptureLimits limits,
        @Nullable Duration timeout) {

    /** Takes the place of a time-out: a test that does nothing for this long hangs. */
    public static final Duration IDLE_LIMIT = Duration.ofSeconds(60);

    /** Throws if there is a reference, and a program with this environment would not find its device. */
    public void checkReference(Map<String, String> environment) {
        if (reference != null) {
            try (Diagnoser diagnoser = diagnoser(environment)) {
                diagnoser.checkReference();
            }
        }
    }

    /** Two drivers may give one name and version, so it adds the known variables that chose the reference. */
    String describeReference(String device) {
        Map<String, String> variables = reference == null ? Map.of() : DriverVariables.of(reference.variables());
        return variables.entrySet().stream()
                .map(variable -> ", " + variable.getKey() + "=" + variable.getValue())
                .collect(joining("", device, ""));
    }

    /** Workers inherit our variables and cannot lose one, so what the program lacks is empty for them. */
    Diagnoser diagnoser(Map<String, String> environment) {
        Map<String, String> own = new HashMap<>(environment);
        System.getenv().keySet().forEach(name -> own.putIfAbsent(name, ""));
        own.entrySet().removeIf(variable -> variable.getValue().equals(System.getenv(variable.getKey())));
        return new Diagnoser(new ReplayTarget(null, own), reference);
    }
}
