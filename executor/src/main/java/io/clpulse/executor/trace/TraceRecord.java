package io.clpulse.executor.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What the layer reports, laid out as in ring.h. */
sealed interface TraceRecord {
    /** The position of a record that has none, or whose process prints somewhere else. */
    long UNKNOWN_POSITION = -1;

    /** How many bytes the program had printed. */
    default long outputPosition() {
        return UNKNOWN_POSITION;
    }

    record Enqueued(
            long id,
            @Override long outputPosition,
            String command,
            @Nullable String globalSize,
            @Nullable String localSize,
            long sizeBytes,
            String kernel)
            implements TraceRecord {}

    /** A stamp that the driver did not give is zero. */
    record Ended(long id, int error, long queuedNs, long submitNs, long startNs, long endNs) implements TraceRecord {}

    record Built(@Override long outputPosition, long durationNs) implements TraceRecord {}

    record Device(String name, String driverVersion, String platform) implements TraceRecord {}

    /** Null for bytes that the layer cannot have written: a program under test may scribble anywhere. */
    static @Nullable TraceRecord decode(long id, int type, ByteBuffer bytes, int fieldsSize) {
        byte[] rest = new byte[bytes.limit() - fieldsSize];
        bytes.get(fieldsSize, rest);
        String text = new String(rest, UTF_8);
        if (type == 1 && fieldsSize == 10 * Long.BYTES) {
            long position = bytes.getLong();
            String command = CommandNames.of(bytes.getLong());
            long dimensions = bytes.getLong();
            return new Enqueued(
                    id, position, command, size(bytes, dimensions), size(bytes, dimensions), bytes.getLong(), text);
        }
        if (type == 2 && fieldsSize == 6 * Long.BYTES) {
            return new Ended(
                    bytes.getLong(),
                    (int) bytes.getLong(),
                    bytes.getLong(),
                    bytes.getLong(),
                    bytes.getLong(),
                    bytes.getLong());
        }
        if (type == 3 && fieldsSize == 2 * Long.BYTES) {
            return new Built(bytes.getLong(), bytes.getLong());
        }
        String[] facts = text.split("\n", 3);
        return type == 4 && facts.length == 3 ? new Device(facts[0], facts[1], facts[2]) : null;
    }

    private static @Nullable String size(ByteBuffer bytes, long dimensions) {
        StringJoiner size = new StringJoiner("x");
        boolean given = false;
        for (int dimension = 0; dimension < 3; dimension++) {
            long items = bytes.getLong();
            if (dimension < dimensions) {
                given |= items != 0;
                size.add(Long.toUnsignedString(items));
            }
        }
        return given ? size.toString() : null;
    }
}
