package io.clpulse.ingest.publish;

import io.clpulse.schemas.avro.Event;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/** The file that one run's events go to. Closing it syncs it. */
interface EventLog extends Closeable {
    Path file();

    void append(Event event) throws IOException;

    /** Hands what was appended to the operating system, where it outlives this process. */
    void flush() throws IOException;
}
