package io.clpulse.processors.history;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Set;

/**
 * What an executor should run again before its run ends, to settle the gate.
 *
 * @param flakes known flakes that have only failed, with the further executions that would show a break
 * @param timings tests that look slower on a change, with the further executions wanted
 * @param excused the failed tests of which no failure is new. An older server names none.
 */
public record Reruns(Map<String, Integer> flakes, Map<String, Integer> timings, Set<String> excused) {
    public static final Reruns NONE = new Reruns(Map.of(), Map.of(), Set.of());

    public Reruns {
        excused = requireNonNullElse(excused, Set.of());
    }
}
