package io.clpulse.ingest.read;

import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Heartbeat;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunUpdated;
import io.clpulse.schemas.avro.Severity;
import java.io.InputStream;
import org.apache.avro.specific.SpecificRecord;

/** Plays a recording into a new run. */
final class Replay {
    static final String MAGIC = "Obj\u0001";

    private final RecordedEvents events;
    private final Results results;
    private final RunSink sink;

    private Replay(RecordedEvents events, Results results, RunSink sink) {
        this.events = events;
        this.results = results;
        this.sink = sink;
    }

    static Reading open(InputStream stream, Results results, RunSink sink) {
        return new Reading(Format.RECORDING, new Replay(new RecordedEvents(stream), results, sink)::play);
    }

    private Ending play() {
        for (Event event = events.next(); event != null; event = events.next()) {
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
        results.notice(
                Severity.INCOMPLETE, "the recording is cut short or damaged after %d events".formatted(events.count()));
        return Ending.TRUNCATED;
    }

    private void describe(RunInfo recorded) {
        recorded.setFingerprint(null);
        recorded.setLogDigest(null);
        sink.describe(recorded);
    }
}
