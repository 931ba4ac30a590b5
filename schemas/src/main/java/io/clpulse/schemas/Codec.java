package io.clpulse.schemas;

import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Summary;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.util.NonCopyingByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Avro's single-object encoding for one topic's values. It reads every released schema, and the later ones that
 * {@link WriterSchemas} has learned. It reuses its buffers, which Avro's own message codec does not, so each thread needs its own.
 */
public final class Codec<T extends SpecificRecord> {
    private static final short MARKER = 0x01C3;
    private static final int HEADER_BYTES = Short.BYTES + Long.BYTES;

    private final Schema schema;
    private final byte[] header;
    private final Shortcut<T> shortcut;
    private final DatumWriter<T> writer;
    private final Map<Long, DatumReader<T>> readers = new HashMap<>();
    private final NonCopyingByteArrayOutputStream buffer = new NonCopyingByteArrayOutputStream(256);
    private @Nullable BinaryEncoder encoder;
    private @Nullable BinaryDecoder decoder;
    private @Nullable Unread unread;

    /** Decodes some values of today's schema faster than Avro does, and gives null for the rest. */
    private interface Shortcut<T> {
        @Nullable
        T read(byte[] value, int start);
    }

    private Codec(Schema schema, Shortcut<T> shortcut) {
        this.schema = schema;
        this.shortcut = shortcut;
        this.header = ByteBuffer.allocate(HEADER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putShort(MARKER)
                .putLong(SchemaNormalization.parsingFingerprint64(schema))
                .array();
        this.writer = new SpecificDatumWriter<>(schema, StoredSchemas.model());
    }

    public static Codec<Event> events() {
        return new Codec<>(Event.getClassSchema(), new LaunchReader()::read);
    }

    public static Codec<Summary> summaries() {
        return new Codec<>(Summary.getClassSchema(), (value, start) -> null);
    }

    public static Codec<Judgement> judgements() {
        return new Codec<>(Judgement.getClassSchema(), (value, start) -> null);
    }

    /** Of the schema that a value names. It is 0, which names none, for what is no value of ours. */
    public static long fingerprintOf(byte @Nullable [] value) {
        if (value == null || value.length < HEADER_BYTES) {
            return 0;
        }
        ByteBuffer header = ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN);
        return header.getShort() == MARKER ? header.getLong() : 0;
    }

    /** An event's seq, without decoding it. Every release has it in the same place. */
    public static long seqOf(byte[] event) {
        AvroCursor cursor = new AvroCursor();
        cursor.reset(event, Math.min(HEADER_BYTES, event.length));
        cursor.skipBytes();
        return cursor.readLong();
    }

    public byte[] encode(T record) {
        try {
            buffer.reset();
            buffer.write(header);
            encoder = EncoderFactory.get().binaryEncoder(buffer, encoder);
            writer.write(record, encoder);
            encoder.flush();
            return buffer.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a new record. A null value is Kafka's tombstone, which is no record of ours. */
    public T decode(byte @Nullable [] value) throws UndecodableException {
        unread = null;
        if (value == null || value.length < HEADER_BYTES || value[0] != header[0] || value[1] != header[1]) {
            throw new UndecodableException("not Avro single-object encoding", null);
        }
        if (Arrays.equals(header, 0, HEADER_BYTES, value, 0, HEADER_BYTES)) {
            T quick = shortcut.read(value, HEADER_BYTES);
            return quick != null ? quick : decodeWithAvro(value);
        }
        WriterSchemas.Learned later = WriterSchemas.learned(fingerprintOf(value));
        return later != null && later.today().getFullName().equals(schema.getFullName())
                ? decode(later.translation().apply(value, HEADER_BYTES))
                : decodeWithAvro(value);
    }

    /** What the record that was decoded last has lost; null if it is whole. */
    public @Nullable Unread unread() {
        return unread;
    }

    /** An event that may fail its run becomes a notice, so that no reader can take the run for a pass. */
    private T decode(Translation.Pass translated) throws UndecodableException {
        byte[] body = translated.bytes();
        T record = decode(ByteBuffer.allocate(HEADER_BYTES + body.length)
                .put(header)
                .put(body)
                .array());
        Unread lost = translated.unread();
        if (lost != null && translated.standsIn() && lost.loss() == Unread.Loss.OUTCOME) {
            if (!(record instanceof Event event)) {
                throw UndecodableException.ofLaterRelease(lost.what());
            }
            event.setPayload(lost.notice());
        }
        unread = lost;
        return record;
    }

    T decodeWithAvro(byte[] value) throws UndecodableException {
        DatumReader<T> reader = readerFor(fingerprintOf(value));
        try {
            decoder = DecoderFactory.get().binaryDecoder(value, HEADER_BYTES, value.length - HEADER_BYTES, decoder);
            T record = reader.read(null, decoder);
            if (!decoder.isEnd()) {
                throw new IOException("bytes follow the record");
            }
            return record;
        } catch (IOException | RuntimeException e) {
            throw new UndecodableException("damaged " + schema.getName() + ": " + e, e);
        }
    }

    private DatumReader<T> readerFor(long fingerprint) throws UndecodableException {
        DatumReader<T> reader = readers.get(fingerprint);
        if (reader == null) {
            Schema written = StoredSchemas.find(schema, fingerprint)
                    .orElseThrow(() -> new UndecodableException(
                            "unknown %s schema with fingerprint %016x".formatted(schema.getName(), fingerprint), null));
            reader = new SpecificDatumReader<>(written, schema, StoredSchemas.model());
            readers.put(fingerprint, reader);
        }
        return reader;
    }
}
