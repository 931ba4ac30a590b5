package io.clpulse.storage.trace;

import java.util.Comparator;
import java.util.PriorityQueue;

/** Spreads slices over lanes so that none overlap in one: viewers drop a slice that overlaps without nesting. */
final class Lanes {
    private final PriorityQueue<Busy> busy = new PriorityQueue<>(Comparator.comparingLong(Busy::untilNs));
    private final PriorityQueue<Integer> free = new PriorityQueue<>();

    private record Busy(int lane, long untilNs) {}

    /** The lowest free lane, from 0. Slices must come in order of their starts. */
    int place(long startNs, long endNs) {
        while (!busy.isEmpty() && busy.element().untilNs <= startNs) {
            free.add(busy.remove().lane);
        }
        int lane = free.isEmpty() ? busy.size() : free.remove();
        busy.add(new Busy(lane, endNs));
        return lane;
    }
}
