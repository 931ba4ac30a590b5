package io.clpulse.executor.trace;

import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Joins the pieces of sources, options and logs, and holds each whole until the record that names it. */
final class LongTexts {
    /** RING_MAX_WHOLE_TEXT in ring.h. */
    static final int MAX_BYTES = 16 << 20;

    /** A process that dies leaves its text here. */
    private static final long MAX_HELD_BYTES = 4L * MAX_BYTES;

    private final Map<Long, ByteBuffer> held = new LinkedHashMap<>();
    private long heldBytes;

    void add(TraceRecord.Piece piece) {
        if (piece.offset() == 0 && piece.wholeSize() > 0 && piece.wholeSize() <= MAX_BYTES) {
            held.put(piece.text(), ByteBuffer.allocate((int) piece.wholeSize()));
            heldBytes += piece.wholeSize();
        }
        ByteBuffer whole = held.get(piece.text());
        if (whole != null && whole.position() == piece.offset() && piece.bytes().remaining() <= whole.remaining()) {
            whole.put(piece.bytes());
        }
        for (Iterator<ByteBuffer> oldest = held.values().iterator(); heldBytes > MAX_HELD_BYTES && oldest.hasNext(); ) {
            heldBytes -= oldest.next().capacity();
            oldest.remove();
        }
    }

    /** Empty if there is no such text, or a piece of it was lost. */
    @SuppressWarnings("ByteBufferBackingArray") // Each was allocated here.
    byte[] take(long text) {
        ByteBuffer whole = held.remove(text);
        heldBytes -= whole == null ? 0 : whole.capacity();
        return whole == null || whole.hasRemaining() ? new byte[0] : whole.array();
    }

    void clear() {
        held.clear();
        heldBytes = 0;
    }
}
