package io.clpulse.ingest.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.Severity;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.zip.Deflater;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** Keeps a run's output with the run. Past its limit it keeps only the end, where a crash shows. */
public final class RawLog {
    public static final long MAX_COMPRESSED_BYTES = 64L << 20;

    /** Stays under 256 KB even when it does not compress. */
    private static final int CHUNK_BYTES = 240_000;

    private static final int MOST_CHUNKS_ASIDE = 16;
    private static final long FLUSH_PERIOD_NS = Duration.ofSeconds(2).toNanos();

    private final RunSink sink;
    private final long maxCompressedBytes;
    private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
    private final OutputTail tail = new OutputTail(CHUNK_BYTES);
    private final Queue<ForkJoinTask<byte[]>> compressing = new ArrayDeque<>();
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
            compressAside();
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

    /** Compressing takes as long as reading does, so a full chunk goes to another core while the next one fills. */
    private void compressAside() {
        byte[] full = Arrays.copyOf(chunk.array(), chunk.position());
        chunk.clear();
        compressing.add(ForkJoinPool.commonPool().submit(() -> compress(full, full.length)));
        boolean nearLimit = compressedBytes + (long) compressing.size() * CHUNK_BYTES >= maxCompressedBytes;
        collect(nearLimit ? 0 : MOST_CHUNKS_ASIDE);
    }

    private void collect(int chunksLeftAside) {
        while (compressing.size() > chunksLeftAside) {
            emitMember(compressing.remove().join());
        }
    }

    private void flush() {
        collect(0);
        emit(chunk.array(), chunk.position());
        chunk.clear();
    }

    private void emit(byte[] bytes, int length) {
        if (length > 0) {
            emitMember(compress(bytes, length));
        }
    }

    private void emitMember(byte[] member) {
        compressedBytes += member.length;
        sink.emit(new LogChunk(ByteBuffer.wrap(member)));
    }

    static byte[] compress(byte[] bytes, int length) {
        GzipParameters fastest = new GzipParameters();
        fastest.setCompressionLevel(Deflater.BEST_SPEED);
        fastest.setBufferSize(1 << 13);
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (OutputStream gzip = new GzipCompressorOutputStream(member, fastest)) {
            gzip.write(bytes, 0, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return member.toByteArray();
    }
}
