package io.clpulse.query.archive;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The first items of many lists that are each in order. It holds no more than those, and takes no more than it must. */
final class Ranking<T> {
    private final Comparator<T> order;
    private final int limit;
    private final NavigableSet<T> first;
    private final List<Unread<T>> unread = new ArrayList<>();

    private record Unread<T>(T after, Supplier<Stream<T>> items) {}

    /** The order must tell any two items apart. */
    Ranking(Comparator<T> order, int limit) {
        this.order = order;
        this.limit = limit;
        this.first = new TreeSet<>(order);
    }

    boolean admits(T item) {
        return first.size() < limit || (limit > 0 && order.compare(item, first.last()) < 0);
    }

    void offer(Stream<T> list) {
        offer(list, Stream::empty);
    }

    /** The rest of the list is asked for only if it could still count once all other lists are in. */
    void offer(Stream<T> start, Supplier<Stream<T>> rest) {
        for (Iterator<T> items = start.iterator(); items.hasNext(); ) {
            T item = items.next();
            if (!admits(item)) {
                return;
            }
            first.add(item);
            if (first.size() > limit) {
                first.pollLast();
            }
            if (!items.hasNext()) {
                unread.add(new Unread<>(item, rest));
            }
        }
    }

    List<T> listed() {
        for (Unread<T> rest : List.copyOf(unread)) {
            if (admits(rest.after())) {
                offer(rest.items().get());
            }
        }
        unread.clear();
        return List.copyOf(first);
    }
}
