package io.clpulse.ingest.read;

import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.StoredSchemas;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Heartbeat;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunUpdated;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Plays a recording into a new run. */
final class Replay {
    static final String MAGIC = "Obj\u0001";

    private final DataFileStream<Event> events;
    private final Results results;
    private final RunSink sink;

    private Replay(DataFileStream<Event> events, Results results, RunSink sink) {
        this.events = events;
        this.results = results;
        this.sink = sink;
    }

    static Reading open(InputStream stream, Results results, RunSink sink) {
        DataFileStream<Event> events;
        try {
            events = new DataFileStream<>(
                    stream, new SpecificDatumReader<>(null, Event.getClassSchema(), StoredSchemas.model()));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw new InputException("it is not a recording, or its header is damaged", e);
        }
        if (!events.getSchema().getFullName().equals(Event.getClassSchema().getFullName())) {
            throw new NoLogException("it is an Avro file, but not a recording made with --out", "");
        }
        return new Reading(Format.RECORDING, new Replay(events, results, sink)::play);
    }

    private Ending play() {
        long seq = 0;
        for (Event event = next(); event != null && event.getSeq() == seq; event = next(), seq++) {
            Object payload = event.getPayload();
            if (payload instanceof RunFinished finished) {
                return finished.getEnding();
            }
            if (payload instanceof RunStarted started) {
                RunInfo time = new RunInfo();
                time.setStartedAt(event.getTime());
                describe(RunInfos.merge(time, started.getInfo()));
            } else if (payload instanceof RunUpdated updated) {
                describe(updated.getInfo());
            } else if (!(payload instanceof Heartbeat)) {
                sink.emit((SpecificRecord) payload);
            }
        }
        results.notice(Severity.INCOMPLETE, "the recording is cut short or damaged after %d events".formatted(seq));
        return Ending.TRUNCATED;
    }

    private void describe(RunInfo recorded) {
        recorded.setFingerprint(null);
        recorded.setLogDigest(null);
        sink.describe(recorded);
    }

    /** Null at the end of what can be read. Avro reports damage in many ways, and allocates whatever length it reads. */
    private @Nullable Event next() {
        try {
            return events.hasNext() ? events.next() : null;
        } catch (InputException pastLimit) {
            throw pastLimit;
        } catch (RuntimeException | OutOfMemoryError damage) {
            return null;
        }
    }
}
