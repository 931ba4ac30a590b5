package io.clpulse.query.questions;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;

/** A piece of a run's raw output, which is unpacked when it is read. */
public final class LogPiece {
    /** Far above what an executor writes. */
    private static final int LARGEST_BYTES = 8 << 20;

    @JsonProperty
    private final long seq;

    @JsonProperty
    private final byte[] gzip;

    @JsonCreator
    public LogPiece(@JsonProperty("seq") long seq, @JsonProperty("gzip") byte[] gzip) {
        this.seq = seq;
        this.gzip = gzip;
    }

    public long seq() {
        return seq;
    }

    public byte[] text() {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(gzip))) {
            byte[] text = in.readNBytes(LARGEST_BYTES);
            if (in.read() >= 0) {
                throw new IOException("piece %d of the log is over %d bytes".formatted(seq, LARGEST_BYTES));
            }
            return text;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
