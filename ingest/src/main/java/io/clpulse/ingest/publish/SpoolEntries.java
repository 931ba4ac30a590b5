package io.clpulse.ingest.publish;

import java.io.IOException;
import java.util.zip.CRC32C;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** A spool's records: a Kafka value and its checksum, so that a damaged disk cannot turn a failure into a pass. */
final class SpoolEntries implements DatumWriter<byte[]>, DatumReader<byte[]> {
    static final Schema SCHEMA = SchemaBuilder.record("io.clpulse.SpoolEntry")
            .fields()
            .requiredBytes("value")
            .requiredInt("crc32c")
            .endRecord();

    static final int LARGEST_VALUE_BYTES = 16 * 1024 * 1024;

    private final CRC32C checksum = new CRC32C();

    @Override
    public void setSchema(Schema schema) {}

    @Override
    public void write(byte[] value, Encoder out) throws IOException {
        out.writeBytes(value);
        out.writeInt(checksumOf(value));
    }

    @Override
    public byte[] read(byte @Nullable [] reuse, Decoder in) throws IOException {
        long length = in.readLong();
        if (length < 1 || length > LARGEST_VALUE_BYTES) {
            throw new IOException("an event cannot have " + length + " bytes");
        }
        byte[] value = new byte[(int) length];
        in.readFixed(value);
        if (in.readInt() != checksumOf(value)) {
            throw new IOException("an event does not match its checksum");
        }
        return value;
    }

    private int checksumOf(byte[] value) {
        checksum.reset();
        checksum.update(value);
        return (int) checksum.getValue();
    }
}
