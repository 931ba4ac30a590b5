package io.clpulse.query.questions;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** How long each test of a lane took when it last ran, by which an executor starts the longest first. */
public final class LatestDurations {
    private static final int MOST_RUNS = 16;

    private LatestDurations() {}

    /** From the latest completed run of each selection, back to one of the whole suite. */
    public static Map<String, Duration> of(Questions questions, Scope lane) {
        Map<String, Duration> durations = new HashMap<>();
        Set<String> selections = new HashSet<>();
        for (ListedRun listed : questions.runs(RunFilter.of(lane), Slice.first(MOST_RUNS))) {
            if (!"completed".equals(listed.ending()) || !selections.add(String.valueOf(listed.selection()))) {
                continue;
            }
            questions
                    .run(listed.runId())
                    .ifPresent(run -> questions.forEachResult(run, Integer.MAX_VALUE, result -> {
                        if (result.subtest() == null && result.durationNs() != null) {
                            durations.putIfAbsent(result.test(), Duration.ofNanos(result.durationNs()));
                        }
                    }));
            if (listed.selection() == null) {
                break;
            }
        }
        return durations;
    }
}
