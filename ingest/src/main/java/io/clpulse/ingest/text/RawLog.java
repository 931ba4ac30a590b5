package io.clpulse.ingest.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.Severity;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.zip.GZIPOutputStream;

/** Keeps a run's output with the run. Past its limit it keeps only the end, where a crash shows. */
public final class RawLog {
    public static final long MAX_COMPRESSED_BYTES = 64L << 20;

    /** Stays under 256 KB even when it does not compress. */
    private static final int CHUNK_BYTES = 240_000;

    private static final long FLUSH_PERIOD_NS = Duration.ofSeconds(2).toNanos();

    private final RunSink sink;
    private final long maxCompressedBytes;
    private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
    private final OutputTail tail = new OutputTail(CHUNK_BYTES);
    private long compressedBytes;
    private long bytesPastLimit;
    private long flushedAtNs;

    public RawLog(RunSink sink, long maxCompressedBytes, long nowNs) {
        this.sink = sink;
        this.maxCompressedBytes = maxCompressedBytes;
        this.flushedAtNs = nowNs;
    }

    public void append(byte[] bytes, int length) {
        if (length > chunk.remaining()) {
            flush();
        }
        if (compressedBytes < maxCompressedBytes) {
            chunk.put(bytes, 0, length);
        } else {
            tail.append(bytes, length);
            bytesPastLimit += length;
        }
    }

    public void flushIfDue(long nowNs) {
        if (nowNs - flushedAtNs >= FLUSH_PERIOD_NS) {
            flushedAtNs = nowNs;
            flush();
        }
    }

    public void finish() {
        flush();
        byte[] end = tail.bytes();
        if (bytesPastLimit > end.length) {
            String gap = (bytesPastLimit - end.length) + " bytes of output are left out of the stored log";
            sink.emit(Payloads.notice(Severity.WARNING, gap + ", which reached its limit; every line was still read"));
            byte[] marker = ("\n[clpulse: " + gap + "]\n").getBytes(UTF_8);
            emit(marker, marker.length);
        }
        emit(end, end.length);
    }

    private void flush() {
        emit(chunk.array(), chunk.position());
        chunk.clear();
    }

    private void emit(byte[] bytes, int length) {
        if (length == 0) {
            return;
        }
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(member)) {
            gzip.write(bytes, 0, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        compressedBytes += member.size();
        sink.emit(new LogChunk(ByteBuffer.wrap(member.toByteArray())));
    }
}
