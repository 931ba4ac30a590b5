package io.clpulse.processors.history;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The judged runs that a new owner of the partition would have to judge again, in the order of their last offsets. */
final class UnstoredJudgements {
    /**
     * @param history held here until the store can give it back; null for a run that did not go into it
     * @param records what was sent to the alerts topic
     */
    record Entry(
            String runId,
            long version,
            long firstOffset,
            long lastOffset,
            String laneKey,
            @Nullable LaneHistory history,
            List<byte[]> records) {}

    private record Span(long firstOffset, long lastOffset) {}

    private final HistoryStore store;
    private final Deque<Entry> unstored = new ArrayDeque<>();
    private final Deque<Span> stored = new ArrayDeque<>();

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
                .filter(entry -> entry.history() != null && entry.laneKey().equals(laneKey))
                .allMatch(entry -> store.isJudged(entry.runId(), entry.version()));
    }

    List<Entry> unstored() {
        return List.copyOf(unstored);
    }

    boolean isEmpty() {
        return unstored.isEmpty();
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
