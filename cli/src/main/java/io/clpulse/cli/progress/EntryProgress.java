package io.clpulse.cli.progress;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** How far a suite has got on one device, with each entry weighed by the time it took before. Any thread may call it. */
public final class EntryProgress {
    /** An entry that has had its usual time is not taken to be over. */
    private static final double MOST_OF_RUNNING = 0.9;

    private final LongSupplier nanoTime;
    private final Map<String, Long> knownNs = new HashMap<>();
    private final Map<String, Long> startedAtNs = new HashMap<>();
    private double usualNs = 1;
    private double wholeNs;
    private double finishedNs;
    private long planned;
    private long finished;

    public EntryProgress(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    /** An entry whose time is unknown weighs the mean of the others. */
    public synchronized void plan(List<String> entries, int repeat, Function<String, Optional<Duration>> durations) {
        entries.forEach(entry -> durations.apply(entry).ifPresent(time -> knownNs.put(entry, 1 + time.toNanos())));
        usualNs = knownNs.values().stream().mapToLong(Long::longValue).average().orElse(1);
        wholeNs = repeat * entries.stream().mapToDouble(this::weight).sum();
        planned = (long) repeat * entries.size();
    }

    public synchronized void started(String entry) {
        if (knownNs.containsKey(entry)) {
            startedAtNs.put(entry, nanoTime.getAsLong());
        }
    }

    public synchronized void finished(String entry) {
        startedAtNs.remove(entry);
        finishedNs += weight(entry);
        finished++;
    }

    synchronized long plannedCount() {
        return planned;
    }

    synchronized long finishedCount() {
        return finished;
    }

    /** From 0 to 1. */
    synchronized double fraction() {
        long nowNs = nanoTime.getAsLong();
        double runningNs = startedAtNs.entrySet().stream()
                .mapToDouble(start ->
                        Math.min((double) (nowNs - start.getValue()), MOST_OF_RUNNING * weight(start.getKey())))
                .sum();
        return planned == 0 ? 0 : (finishedNs + runningNs) / wholeNs;
    }

    private double weight(String entry) {
        Long known = knownNs.get(entry);
        return known == null ? usualNs : known;
    }
}
