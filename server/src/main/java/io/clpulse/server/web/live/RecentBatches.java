package io.clpulse.server.web.live;

import io.clpulse.schemas.problem.EnvironmentException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The last batches, up to a number of bytes. A client is only a cursor into them, so a slow one costs no memory. */
final class RecentBatches {
    private static final int BATCH_OVERHEAD_BYTES = 1024;

    /** The end of the newest batch. */
    record Head(FollowedPartitions layout, Cursor cursor) {}

    private final int capacityBytes;
    private final Map<Cursor, MessageBatch> byStart = new LinkedHashMap<>();
    private @Nullable Head head;
    private long bytes;

    RecentBatches(int capacityBytes) {
        this.capacityBytes = capacityBytes;
    }

    synchronized void restart(Head start) {
        byStart.clear();
        bytes = 0;
        head = start;
    }

    synchronized void add(MessageBatch batch) {
        byStart.put(batch.from(), batch);
        bytes += batch.text().length() + BATCH_OVERHEAD_BYTES;
        head = new Head(head().layout(), batch.to());
        Iterator<MessageBatch> oldestFirst = byStart.values().iterator();
        while (bytes > capacityBytes && byStart.size() > 1) {
            bytes -= oldestFirst.next().text().length() + BATCH_OVERHEAD_BYTES;
            oldestFirst.remove();
        }
    }

    synchronized Head head() {
        if (head == null) {
            throw new EnvironmentException("the server has not reached Kafka yet; try again shortly");
        }
        return head;
    }

    /** What follows the cursor: an empty batch at the head, and nothing when only Kafka has it. */
    synchronized Optional<MessageBatch> after(Cursor cursor, Filter filter) {
        if (cursor.equals(head().cursor())) {
            return Optional.of(MessageBatch.empty(cursor));
        }
        return Optional.ofNullable(byStart.get(cursor)).filter(next -> next.whole() || !filter.wantsEventsTopic());
    }
}
