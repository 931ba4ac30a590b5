package io.clpulse.storage.tables;

import io.clpulse.schemas.AvroCursor;
import io.clpulse.schemas.avro.Event;
import io.clpulse.storage.parquet.ParquetFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * The per-launch path: from an event's Avro bytes to its columns, with no record in between. It takes well-formed
 * events of today's schema whose payload is flat, and leaves all else to the codec.
 */
final class EventTranscoder {
    private static final byte[] HEADER = ByteBuffer.allocate(10)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(new byte[] {(byte) 0xC3, 0x01})
            .putLong(SchemaNormalization.parsingFingerprint64(Event.getClassSchema()))
            .array();

    private final FlatField runId = envelopeField("run_id");
    private final FlatField seq = envelopeField("seq");
    private final FlatField time = envelopeField("time");
    private final @Nullable Payload[] payloads = Event.getClassSchema().getField("payload").schema().getTypes().stream()
            .map(EventTranscoder::payloadOf)
            .toArray(Payload[]::new);
    private final AvroCursor cursor = new AvroCursor();
    private @Nullable CurrentRun current;

    @SuppressWarnings("ArrayRecordComponent")
    private record Payload(StoredTable table, FlatField[] fields) {}

    private record CurrentRun(Batch batch, Binary id, Batch.Claim claim) {}

    /** False when the value is not for this path; nothing was added then. */
    boolean add(Batch batch, byte[] value) throws IOException {
        Payload payload = parse(value);
        if (payload == null) {
            return false;
        }
        if (claim(batch).take(seq.number(), seq.number())) {
            ParquetFile file = batch.file(payload.table, time.number());
            file.from(runId.text());
            runId.write(file, 0);
            seq.write(file, 1);
            time.write(file, 2);
            for (int index = 0; index < payload.fields.length; index++) {
                payload.fields[index].write(file, 3 + index);
            }
            file.endRow();
        }
        return true;
    }

    private @Nullable Payload parse(byte[] value) {
        if (value.length < HEADER.length || !Arrays.equals(HEADER, 0, HEADER.length, value, 0, HEADER.length)) {
            return null;
        }
        cursor.reset(value, HEADER.length);
        runId.read(cursor);
        seq.read(cursor);
        time.read(cursor);
        Payload payload = payloads[cursor.readIndex(payloads.length)];
        if (payload == null) {
            return null;
        }
        for (FlatField field : payload.fields) {
            field.read(cursor);
        }
        return cursor.readWholeValue() && Identities.isCountable(seq.number()) ? payload : null;
    }

    private Batch.Claim claim(Batch batch) {
        CurrentRun run = current;
        if (run == null || run.batch != batch || !run.id.equals(runId.text())) {
            run = new CurrentRun(
                    batch,
                    runId.text(),
                    batch.claim(Identities.events(runId.text().toStringUsingUTF8())));
            current = run;
        }
        return run.claim;
    }

    private static FlatField envelopeField(String name) {
        return new FlatField(Event.getClassSchema().getField(name).schema());
    }

    private static @Nullable Payload payloadOf(Schema schema) {
        if (!schema.getFields().stream().allMatch(field -> FlatField.supports(field.schema()))) {
            return null;
        }
        FlatField[] fields = schema.getFields().stream()
                .map(field -> new FlatField(field.schema()))
                .toArray(FlatField[]::new);
        return EventRows.ownTable(schema)
                .map(table -> new Payload(table, fields))
                .orElse(null);
    }
}
