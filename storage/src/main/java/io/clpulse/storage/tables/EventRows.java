package io.clpulse.storage.tables;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.storage.commit.EvidenceStore;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** Gives every event exactly one row. */
final class EventRows implements TopicRows {
    private static final Map<String, StoredTable> TABLES = Map.of(
            "Launch", StoredTable.LAUNCHES,
            "Verdict", StoredTable.VERDICTS,
            "TestStarted", StoredTable.TEST_STARTS,
            "Measurement", StoredTable.MEASUREMENTS,
            "Notice", StoredTable.NOTICES,
            "LogChunk", StoredTable.LOGS,
            "ProgramBuild", StoredTable.BUILDS,
            "ApiError", StoredTable.API_ERRORS,
            "KernelFinding", StoredTable.FINDINGS);

    private final Codec<Event> codec = Codec.events();
    private final EventTranscoder transcoder = new EventTranscoder();

    /** The table whose columns are this payload's fields. The other payloads share one. */
    static Optional<StoredTable> ownTable(Schema payload) {
        return Optional.ofNullable(TABLES.get(payload.getName()));
    }

    @Override
    public void add(Batch batch, long offset, byte @Nullable [] value)
            throws IOException, UndecodableException, ImpossibleRecordException {
        if (value == null || !transcoder.add(batch, value)) {
            add(batch, codec.decode(value));
        }
    }

    static void add(Batch batch, Event event) throws IOException, ImpossibleRecordException {
        if (!Identities.isCountable(event.getSeq())) {
            throw new ImpossibleRecordException("seq is " + event.getSeq());
        }
        IndexedRecord payload = (IndexedRecord) event.getPayload();
        if (payload instanceof RunFinished) {
            batch.markEndOfRun();
        }
        if (!batch.claim(Identities.events(event.getRunId())).take(event.getSeq(), event.getSeq())) {
            return;
        }
        Optional<StoredTable> table = ownTable(payload.getSchema());
        if (table.isPresent()) {
            batch.add(table.get(), event.getTime(), event, payload);
        } else if (payload instanceof EvidenceChunk chunk) {
            EvidenceStore.Taken taken = batch.take(event.getRunId(), chunk);
            batch.add(StoredTable.EVIDENCE_CHUNKS, event.getTime(), event, chunk, taken.bytes(), taken.state());
        } else {
            String kind = payload.getSchema().getName().replaceAll("\\B(?=[A-Z])", "_");
            batch.add(StoredTable.RUN_EVENTS, event.getTime(), event, kind.toLowerCase(Locale.ROOT), payload);
        }
    }
}
