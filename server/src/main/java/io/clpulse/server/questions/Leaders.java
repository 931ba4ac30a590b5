package io.clpulse.server.questions;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Keeps the first few of many items, in an order that SQL cannot work out. */
final class Leaders<T> {
    private final Comparator<T> order;
    private final int limit;
    private final PriorityQueue<T> lastFirst;
    private long seen;

    Leaders(Comparator<T> order, int limit) {
        this.order = order;
        this.limit = limit;
        this.lastFirst = new PriorityQueue<>(order.reversed());
    }

    void add(T item) {
        seen++;
        lastFirst.add(item);
        if (lastFirst.size() > limit) {
            lastFirst.remove();
        }
    }

    long seen() {
        return seen;
    }

    List<T> sorted() {
        return lastFirst.stream().sorted(order).toList();
    }
}
