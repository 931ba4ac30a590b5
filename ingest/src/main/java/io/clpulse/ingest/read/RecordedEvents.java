package io.clpulse.ingest.read;

import io.clpulse.schemas.StoredSchemas;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.specific.SpecificDatumReader;
import org.jspecify.annotations.Nullable;

/** The events of a recording, as far as they are whole and without a gap. */
public final class RecordedEvents {
    private final DataFileStream<Event> events;
    private long count;

    /** Throws an InputException for anything but a recording. */
    public RecordedEvents(InputStream stream) {
        try {
            events = new DataFileStream<>(
                    stream, new SpecificDatumReader<>(null, Event.getClassSchema(), StoredSchemas.model()));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            throw new InputException("it is not a recording, or its header is damaged", e);
        }
        if (!events.getSchema().getFullName().equals(Event.getClassSchema().getFullName())) {
            throw new NoLogException("it is an Avro file, but not a recording made with --out", "");
        }
    }

    /** Null at the end of what can be read. Avro reports damage in many ways, and allocates whatever length it reads. */
    public @Nullable Event next() {
        try {
            Event event = events.hasNext() ? events.next() : null;
            if (event == null || event.getSeq() != count) {
                return null;
            }
            count++;
            return event;
        } catch (InputException pastLimit) {
            throw pastLimit;
        } catch (RuntimeException | OutOfMemoryError damage) {
            return null;
        }
    }

    /** How many have been read. */
    long count() {
        return count;
    }
}
