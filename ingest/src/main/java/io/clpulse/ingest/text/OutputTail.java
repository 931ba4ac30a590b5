package io.clpulse.ingest.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The last bytes of a stream. */
public final class OutputTail {
    private final int capacity;
    private final byte[] held;
    private int size;

    public OutputTail(int capacity) {
        this.capacity = capacity;
        this.held = new byte[2 * capacity];
    }

    public void append(byte[] bytes, int length) {
        int added = Math.min(length, capacity);
        if (size + added > held.length) {
            System.arraycopy(held, size - capacity, held, 0, capacity);
            size = capacity;
        }
        System.arraycopy(bytes, length - added, held, size, added);
        size += added;
    }

    public byte[] bytes() {
        return Arrays.copyOfRange(held, Math.max(0, size - capacity), size);
    }

    public @Nullable String text() {
        String text = new String(bytes(), UTF_8).strip();
        return text.isEmpty() ? null : text;
    }
}
