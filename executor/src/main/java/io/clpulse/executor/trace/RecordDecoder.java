package io.clpulse.executor.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.avro.ProgramForm;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Reads records as ring.h lays them out. */
final class RecordDecoder {
    private static final int ENQUEUED = 1;
    private static final int ENDED = 2;
    private static final int BUILT = 3;
    private static final int DEVICE = 4;
    private static final int PART = 5;
    private static final int FINISHED = 6;
    private static final int PIECE = 7;
    private static final int PROGRAM = 8;
    private static final int BUILD_BEGUN = 9;
    private static final int BUILD_ENDED = 10;
    private static final int ERROR = 11;
    private static final int STACK = 12;

    /** By type, the words of its fields. */
    private static final List<Integer> FIELD_WORDS = List.of(0, 11, 6, 2, 0, 11, 1, 3, 4, 5, 3, 2, 3);

    private static final List<ProgramForm> FORMS = List.of(ProgramForm.SOURCE, ProgramForm.IL, ProgramForm.BINARY);
    private static final int MAX_REMEMBERED = 1024;

    /** Programs repeat a few launches, whose strings would otherwise be most of the cost of reading. */
    private final Map<Key, TraceRecord.Work> works = new HashMap<>();

    /** ByteBuffer would do, but hashes byte by byte. */
    private static final class Key {
        private final byte[] bytes;
        private final int hash;

        Key(ByteBuffer rest) {
            bytes = new byte[rest.remaining()];
            rest.get(rest.position(), bytes);
            long mixed = 0;
            for (int at = rest.position(); at + Long.BYTES <= rest.limit(); at += Long.BYTES) {
                mixed = 31 * mixed + rest.getLong(at);
            }
            hash = Long.hashCode(mixed);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && Arrays.equals(bytes, key.bytes);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    /** Null for bytes that the layer cannot have written: a program under test may scribble anywhere. */
    @Nullable
    TraceRecord decode(long id, int type, ByteBuffer bytes, int fieldsSize) {
        if (type >= FIELD_WORDS.size() || fieldsSize != FIELD_WORDS.get(type) * Long.BYTES) {
            return null;
        }
        return switch (type) {
            case ENQUEUED ->
                new TraceRecord.Enqueued(id, bytes.getLong(), bytes.getLong(), bytes.getLong(), work(bytes));
            case ENDED ->
                new TraceRecord.Ended(
                        bytes.getLong(),
                        (int) bytes.getLong(),
                        bytes.getLong(),
                        bytes.getLong(),
                        bytes.getLong(),
                        bytes.getLong());
            case BUILT -> new TraceRecord.Built(bytes.getLong(), bytes.getLong());
            case DEVICE -> device(bytes);
            case PART -> new TraceRecord.Part(bytes.getLong(), bytes.getLong(), bytes.getLong(), work(bytes));
            case FINISHED -> new TraceRecord.Finished(bytes.getLong());
            case PIECE -> new TraceRecord.Piece(bytes.getLong(), bytes.getLong(), bytes.getLong(), bytes);
            case PROGRAM ->
                new TraceRecord.Created(
                        bytes.getLong(),
                        FORMS.get(Math.floorMod(bytes.getLong(), FORMS.size())),
                        bytes.getLong(),
                        bytes.getLong());
            case BUILD_BEGUN ->
                new TraceRecord.BuildBegun(
                        bytes.getLong(),
                        bytes.getLong(),
                        bytes.getLong(),
                        bytes.getLong(),
                        bytes.getLong(),
                        numbers(bytes));
            case BUILD_ENDED ->
                new TraceRecord.BuildEnded(bytes.getLong(), (int) bytes.getLong(), bytes.getLong(), text(bytes));
            case ERROR -> new TraceRecord.Refused(bytes.getLong(), (int) bytes.getLong(), text(bytes));
            case STACK -> new TraceRecord.Stack(bytes.getLong(), (int) bytes.getLong(), bytes.getLong(), text(bytes));
            default -> null;
        };
    }

    private static String text(ByteBuffer bytes) {
        return UTF_8.decode(bytes).toString();
    }

    private static List<Long> numbers(ByteBuffer bytes) {
        List<Long> numbers = new ArrayList<>();
        while (bytes.remaining() >= Long.BYTES) {
            numbers.add(bytes.getLong());
        }
        return numbers;
    }

    private TraceRecord.Work work(ByteBuffer bytes) {
        if (works.size() == MAX_REMEMBERED) {
            works.clear();
        }
        return works.computeIfAbsent(new Key(bytes), key -> {
            String command = CommandNames.of(bytes.getInt());
            int dimensions = bytes.getInt();
            String global = size(bytes, dimensions);
            String local = size(bytes, dimensions);
            long sizeBytes = bytes.getLong();
            String kernel = bytes.hasRemaining() ? text(bytes) : null;
            return new TraceRecord.Work(command, kernel, global, local, sizeBytes);
        });
    }

    private static @Nullable String size(ByteBuffer bytes, int dimensions) {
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

    private static @Nullable TraceRecord device(ByteBuffer bytes) {
        Map<Integer, byte[]> answers = new HashMap<>();
        while (bytes.remaining() >= 2 * Integer.BYTES) {
            int query = bytes.getInt();
            int size = bytes.getInt();
            if (size < 0 || size > bytes.remaining()) {
                return null;
            }
            byte[] answer = new byte[size];
            bytes.get(answer);
            answers.put(query, answer);
        }
        return new TraceRecord.Device(answers);
    }
}
