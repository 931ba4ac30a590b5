package io.clpulse.cli.faults;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the harness knows went in, kept apart from the system that it tests. */
final class GroundTruth {
    private final Map<String, Run> runs = new ConcurrentSkipListMap<>();
    private final List<Junk> junk = new CopyOnWriteArrayList<>();

    /** A run whose publisher has flushed the events up to this seq. */
    record Run(String id, long acceptedSeq, boolean finished) {}

    /** A record that belongs in the rejects. */
    record Junk(String topic, int partition, long offset) {}

    void note(Run run) {
        runs.put(run.id(), run);
    }

    void note(Junk record) {
        junk.add(record);
    }

    List<Run> runs() {
        return List.copyOf(runs.values());
    }

    List<Junk> junk() {
        return List.copyOf(junk);
    }
}
