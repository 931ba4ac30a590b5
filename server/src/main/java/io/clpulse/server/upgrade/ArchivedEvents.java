package io.clpulse.server.upgrade;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Heartbeat;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import io.clpulse.storage.tables.RowRecords;
import io.clpulse.storage.tables.StoredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A run's events as Kafka values again, from their rows, or from their originals where those are kept. */
final class ArchivedEvents {
    private static final Sql ROWS = Sql.load(ArchivedEvents.class, "stored-events.sql");
    private static final Sql COUNT = Sql.load(ArchivedEvents.class, "stored-seqs.sql");
    private static final int EVENTS_AT_ONCE = 10_000;

    private final Database database;
    private final String runId;
    private final Codec<Event> codec = Codec.events();

    ArchivedEvents(Database database, String runId) {
        this.database = database.ofRuns(List.of(runId));
        this.runId = runId;
    }

    /** False once some of them are pruned. */
    boolean reach(long lastSeq) {
        return database.list(COUNT, row -> row.number("events"), runId, lastSeq).get(0) == lastSeq + 1;
    }

    /**
     * Gives the events up to a seq, in order. An ending before the last of them becomes a heartbeat.
     *
     * @param endAgain the ending moves to one seq past them, which gives the run's summary a higher version
     */
    void read(long lastSeq, boolean endAgain, Consumer<List<byte[]>> batches) throws UndecodableException {
        for (long first = 0; first <= lastSeq; first += EVENTS_AT_ONCE) {
            List<byte[]> batch = new ArrayList<>();
            for (byte[] value : between(first, Math.min(lastSeq, first + EVENTS_AT_ONCE - 1))) {
                Event event = codec.decode(value);
                boolean last = event.getSeq() == lastSeq;
                if (!(event.getPayload() instanceof RunFinished) || (last && !endAgain)) {
                    batch.add(value);
                    continue;
                }
                batch.add(codec.encode(new Event(runId, event.getSeq(), event.getTime(), new Heartbeat())));
                if (last) {
                    batch.add(codec.encode(new Event(runId, lastSeq + 1, event.getTime(), event.getPayload())));
                }
            }
            if (!batch.isEmpty()) {
                batches.accept(batch);
            }
        }
    }

    private List<byte[]> between(long first, long last) {
        Map<Long, byte[]> values = new TreeMap<>();
        for (StoredTable table : RowRecords.eventTables()) {
            database.forEach(
                    rowsOf(table),
                    row -> values.put(
                            row.number("seq"),
                            codec.encode(new Event(
                                    runId,
                                    row.number("seq"),
                                    row.instant("time"),
                                    RowRecords.payload(table, row::get)))),
                    runId,
                    first,
                    last);
        }
        database.forEach(
                rowsOf(StoredTable.ORIGINALS),
                row -> values.put(row.number("seq"), row.bytes("value")),
                runId,
                first,
                last);
        return List.copyOf(values.values());
    }

    private static Sql rowsOf(StoredTable table) {
        return Sql.of(ROWS.text().formatted(table.tableName()));
    }
}
