package io.clpulse.processors.history;

import static java.util.Comparator.comparingLong;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The judged runs that a new owner of the partition would have to judge again, in the order of their judgements. */
final class UnstoredJudgements {
    /** @param records what was sent to the alerts topic; none for a run that did not go into its lane's history */
    record Entry(String runId, long version, long firstOffset, long lastOffset, String laneKey, List<byte[]> records) {}

    private record Span(long firstOffset, long lastOffset) {}

    private final HistoryStore store;
    private final Deque<Entry> unstored = new ArrayDeque<>();

    /** Lanes overtake each other, so these are put back in the order of their last offsets. */
    private final NavigableSet<Span> stored = new TreeSet<>(comparingLong(Span::lastOffset));

    UnstoredJudgements(HistoryStore store) {
        this.store = store;
    }

    void add(Entry entry) {
        unstored.add(entry);
    }

    /** Lets go of what the store has taken, and says whether there was any. */
    boolean advance() {
        int before = unstored.size();
        while (!unstored.isEmpty()
                && store.isJudged(unstored.element().runId(), unstored.element().version())) {
            Entry entry = unstored.remove();
            stored.add(new Span(entry.firstOffset(), entry.lastOffset()));
        }
        return unstored.size() < before;
    }

    boolean wasJudged(String runId, long version) {
        return unstored.stream().anyMatch(entry -> entry.runId().equals(runId) && entry.version() == version)
                || store.isJudged(runId, version);
    }

    /** Whether the store could give the lane back as it is in memory. */
    boolean hasStored(String laneKey) {
        return unstored.stream()
                .filter(entry -> !entry.records().isEmpty() && entry.laneKey().equals(laneKey))
                .allMatch(entry -> store.isJudged(entry.runId(), entry.version()));
    }

    List<Entry> entries() {
        return List.copyOf(unstored);
    }

    int size() {
        return unstored.size();
    }

    /**
     * The highest offset, up to the limit, before which the store has every run and after which the topic has every
     * part. Runs' parts interleave, so it can lie before runs that are stored.
     */
    long replayOffset(long limit) {
        long offset = unstored.stream().mapToLong(Entry::firstOffset).reduce(limit, Math::min);
        for (Iterator<Span> spans = stored.descendingIterator(); spans.hasNext(); ) {
            Span span = spans.next();
            if (span.lastOffset() >= offset) {
                offset = Math.min(offset, span.firstOffset());
            } else {
                spans.remove();
            }
        }
        return offset;
    }
}
