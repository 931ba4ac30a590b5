package io.clpulse.ingest.publish;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.schemas.avro.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.file.DataFileWriter;

final class SpoolWriter implements EventLog {
    private static final byte[] ANNOUNCEMENT = WriterSchemas.announcement(
                    SchemaNormalization.parsingFingerprint64(Event.getClassSchema()))
            .orElseThrow();

    private final Spool spool;
    private final ProcessLock lock;
    private final Codec<Event> codec = Codec.events();
    private final DataFileWriter<byte[]> writer = new DataFileWriter<>(new SpoolEntries());

    SpoolWriter(Spool spool, SpoolAddress address) throws IOException {
        this.spool = spool;
        this.lock = ProcessLock.tryAcquire(spool.lockFile())
                .orElseThrow(() -> new IOException("another process writes " + spool.file()));
        try {
            // The address comes first, or another process could take the spool for one that goes anywhere.
            if (!address.equals(SpoolAddress.NONE)) {
                Files.writeString(spool.addressFile(), address.line(), CREATE, WRITE, DSYNC);
            }
            writer.setMeta(WriterSchemas.HEADER, ANNOUNCEMENT);
            writer.create(SpoolEntries.SCHEMA, spool.file().toFile());
        } catch (IOException e) {
            spool.delete();
            lock.close();
            throw e;
        }
    }

    @Override
    public Path file() {
        return spool.file();
    }

    @Override
    public void append(Event event) throws IOException {
        writer.append(codec.encode(event));
    }

    @Override
    public void flush() throws IOException {
        writer.flush();
    }

    @Override
    public void close() throws IOException {
        try (lock;
                writer) {
            writer.fSync();
            Files.deleteIfExists(spool.lockFile());
        }
    }
}
