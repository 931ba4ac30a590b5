package io.clpulse.ingest.publish;

import io.clpulse.schemas.LaterRelease;
import io.clpulse.schemas.WriterSchemas;
import java.io.IOException;
import org.apache.avro.file.DataFileWriter;

/** Writes a spool as a later release would. */
public final class LaterSpools {
    private LaterSpools() {}

    public static void write(Spool spool, LaterRelease release, byte[]... events) throws IOException {
        try (DataFileWriter<byte[]> writer = new DataFileWriter<>(new SpoolEntries())) {
            writer.setMeta(WriterSchemas.HEADER, release.announcement());
            writer.create(SpoolEntries.SCHEMA, spool.file().toFile());
            for (byte[] event : events) {
                writer.append(event);
            }
        }
    }
}
