package io.clpulse.executor.explain;

import io.clpulse.executor.capture.CaptureLimits;
import io.clpulse.executor.diagnosis.Diagnoser;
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

    /** Throws if there is a reference, and a program with this environment would not find its device. */
    public void checkReference(Map<String, String> environment) {
        if (reference != null) {
            try (Diagnoser diagnoser = diagnoser(environment)) {
                diagnoser.checkReference();
            }
        }
    }

    /** Workers inherit our variables and cannot lose one, so what the program lacks is empty for them. */
    Diagnoser diagnoser(Map<String, String> environment) {
        Map<String, String> own = new HashMap<>(environment);
        System.getenv().keySet().forEach(name -> own.putIfAbsent(name, ""));
        own.entrySet().removeIf(variable -> variable.getValue().equals(System.getenv(variable.getKey())));
        return new Diagnoser(new ReplayTarget(null, own), reference);
    }
}
