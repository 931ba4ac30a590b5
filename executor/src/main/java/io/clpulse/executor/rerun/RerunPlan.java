package io.clpulse.executor.rerun;

import java.util.Map;

/**
 * The further executions that would settle a run's gate, by test.
 *
 * @param flakes the most to try; the first pass ends them
 * @param timings how many to time
 */
public record RerunPlan(Map<String, Integer> flakes, Map<String, Integer> timings) {
    public static final RerunPlan NOTHING = new RerunPlan(Map.of(), Map.of());
}
