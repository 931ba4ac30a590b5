package io.clpulse.storage.tables;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.Unread;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.storage.commit.EvidenceStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gives every event exactly one row. One that holds something of a later release is also kept as it came. If its row
 * would be wrong, it is <i>deferred</i>: it counts as archived, so that its run settles, and waits among the rejects.
 */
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
            Event event = read(batch, value);
            if (claim(batch, event)) {
                keepOriginal(batch, event, value);
                requireRow(batch, event);
                addRow(batch, event);
            }
        }
    }

    /** Adds a value that was rejected before, and returns its run's id. */
    String takeUp(Batch batch, byte[] value) throws IOException, UndecodableException, ImpossibleRecordException {
        Event event = read(batch, value);
        String runId = event.getRunId();
        boolean fresh = claim(batch, event);
        if (fresh) {
            keepOriginal(batch, event, value);
        }
        boolean waits = batch.claim(Identities.deferredEvents(runId)).holds(event.getSeq());
        if (fresh || waits) {
            requireRow(batch, event);
            if (fresh || batch.claim(Identities.restoredEvents(runId)).takeIfFree(event.getSeq())) {
                addRow(batch, event);
            }
        }
        return runId;
    }

    static void add(Batch batch, Event event) throws IOException, ImpossibleRecordException {
        if (claim(batch, event)) {
            addRow(batch, event);
        }
    }

    private Event read(Batch batch, byte @Nullable [] value) throws IOException, UndecodableException {
        RejectLog.keepSchemaOf(batch, value);
        return codec.decode(value);
    }

    private void keepOriginal(Batch batch, Event event, byte @Nullable [] value) throws IOException {
        Unread unread = codec.unread();
        if (unread != null && value != null) {
            batch.add(StoredTable.ORIGINALS, event.getTime(), event, unread.what(), ByteBuffer.wrap(value));
        }
    }

    private void requireRow(Batch batch, Event event) throws UndecodableException {
        Unread unread = codec.unread();
        if (unread != null && unread.loss() != Unread.Loss.DETAIL) {
            batch.claim(Identities.deferredEvents(event.getRunId())).takeIfFree(event.getSeq());
            throw UndecodableException.ofLaterRelease(unread.what());
        }
    }

    /** False for a repeat. */
    private static boolean claim(Batch batch, Event event) throws ImpossibleRecordException {
        if (!Identities.isCountable(event.getSeq())) {
            throw new ImpossibleRecordException("seq is " + event.getSeq());
        }
        if (event.getPayload() instanceof RunFinished) {
            batch.markEndOfRun();
        }
        return batch.claim(Identities.events(event.getRunId())).take(event.getSeq(), event.getSeq());
    }

    private static void addRow(Batch batch, Event event) throws IOException {
        IndexedRecord payload = (IndexedRecord) event.getPayload();
        Optional<StoredTable> table = ownTable(payload.getSchema());
        if (table.isPresent()) {
            batch.add(table.get(), event.getTime(), event, payload);
        } else if (payload instanceof EvidenceChunk chunk) {
            EvidenceStore.Taken taken = batch.take(event.getRunId(), chunk);
            batch.add(StoredTable.EVIDENCE_CHUNKS, event.getTime(), event, chunk, taken.bytes(), taken.state());
        } else {
            batch.add(StoredTable.RUN_EVENTS, event.getTime(), event, kindOf(payload.getSchema()), payload);
        }
    }

    static String kindOf(Schema payload) {
        return payload.getName().replaceAll("\\B(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
    }
}
