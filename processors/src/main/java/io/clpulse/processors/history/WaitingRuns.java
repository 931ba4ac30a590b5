package io.clpulse.processors.history;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Summary;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ended runs of a partition whose lanes are not in memory yet, each lane's in their order of arrival. */
final class WaitingRuns {
    static final int MOST_RESULTS = 100_000;

    /** What a run weighs beside its results. */
    private static final int RESULTS_PER_RUN = 50;

    private final Map<Lane, Deque<Arrival>> lanes = new LinkedHashMap<>();

    /**
     * @param last the closing part of its summary
     * @param whole null when a part is missing
     */
    record Arrival(
            long firstOffset,
            long offset,
            Summary last,
            @Nullable FinishedRun whole) {
        long weight() {
            return RESULTS_PER_RUN + (whole == null ? 0 : whole.facts().results());
        }
    }

    void add(Lane lane, Arrival run) {
        lanes.computeIfAbsent(lane, absent -> new ArrayDeque<>()).add(run);
    }

    /** Offers the lane's runs in order, until one is not taken. */
    void offer(Lane lane, Predicate<Arrival> taker) {
        Deque<Arrival> runs = lanes.getOrDefault(lane, new ArrayDeque<>());
        while (!runs.isEmpty() && taker.test(runs.element())) {
            runs.remove();
        }
        if (runs.isEmpty()) {
            lanes.remove(lane);
        }
    }

    /** The one that has waited longest first. */
    List<Lane> lanes() {
        return List.copyOf(lanes.keySet());
    }

    boolean has(Lane lane) {
        return lanes.containsKey(lane);
    }

    long size() {
        return runs().count();
    }

    /** The largest does not count, or one huge run would hold up every other lane. */
    boolean isFull() {
        LongSummaryStatistics weights = runs().mapToLong(Arrival::weight).summaryStatistics();
        return weights.getCount() > 0 && weights.getSum() - weights.getMax() >= MOST_RESULTS;
    }

    /** Where the first of them begins, up to the limit. */
    long firstOffset(long limit) {
        return runs().mapToLong(Arrival::firstOffset).reduce(limit, Math::min);
    }

    private Stream<Arrival> runs() {
        return lanes.values().stream().flatMap(Deque::stream);
    }
}
