package io.clpulse.executor.trace;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Whole records that have left a ring unread, oldest first. All the rings of this process share one limit. */
final class Backlog {
    private static final long LIMIT_BYTES =
            Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);

    private static final AtomicLong HELD_BYTES = new AtomicLong();

    private final Deque<Stretch> stretches = new ArrayDeque<>();

    /** @param place of its first record in the ring */
    record Stretch(long place, ByteBuffer records) {
        long end() {
            return place + records.capacity();
        }
    }

    static boolean isFull() {
        return HELD_BYTES.get() >= LIMIT_BYTES;
    }

    void add(long place, byte[] records) {
        HELD_BYTES.addAndGet(records.length);
        stretches.add(new Stretch(place, ByteBuffer.wrap(records).order(ByteOrder.nativeOrder())));
    }

    @Nullable
    Stretch oldest() {
        return stretches.peek();
    }

    void removeOldest() {
        HELD_BYTES.addAndGet(-stretches.remove().records().capacity());
    }
}
