package io.clpulse.ingest.publish;

import io.clpulse.schemas.StoredSchemas;
import io.clpulse.schemas.avro.Event;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.specific.SpecificDatumWriter;

/** A run as a plain Avro container file, which any Avro tool reads. */
final class Recording implements EventLog {
    private final Path file;
    private final DataFileWriter<Event> writer;

    Recording(Path file) throws IOException {
        this.file = file;
        this.writer = new DataFileWriter<>(
                        new SpecificDatumWriter<Event>(Event.getClassSchema(), StoredSchemas.model()))
                .setCodec(CodecFactory.deflateCodec(1))
                .create(Event.getClassSchema(), file.toFile());
    }

    @Override
    public Path file() {
        return file;
    }

    @Override
    public void append(Event event) throws IOException {
        writer.append(event);
    }

    @Override
    public void flush() throws IOException {
        writer.flush();
    }

    @Override
    public void close() throws IOException {
        try (writer) {
            writer.fSync();
        }
    }
}
