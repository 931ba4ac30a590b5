package io.clpulse.ingest.text;

import static io.clpulse.schemas.EvidenceLimits.CHUNK_BYTES;
import static io.clpulse.schemas.EvidenceLimits.PIECE_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.EvidenceChunk;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;

/**
 * Gives sources, logs and reproducers to one run, each once. Any thread may call it. No chunk is sendable until the
 * run's publisher says so.
 */
public final class EvidenceWriter {
    private static final long RUN_COMPRESSED_BYTES = 512L << 20;

    private final Consumer<SpecificRecord> run;
    private final Set<String> given = new HashSet<>();
    private long roomBytes;

    public EvidenceWriter(RunSink sink) {
        this(sink, RUN_COMPRESSED_BYTES);
    }

    public EvidenceWriter(Consumer<SpecificRecord> run) {
        this(run, RUN_COMPRESSED_BYTES);
    }

    EvidenceWriter(RunSink sink, long roomBytes) {
        this(sink::emit, roomBytes);
    }

    private EvidenceWriter(Consumer<SpecificRecord> run, long roomBytes) {
        this.run = run;
        this.roomBytes = roomBytes;
    }

    public String write(String text) {
        return write(text.getBytes(UTF_8));
    }

    /** Returns the hash for other events to carry. Content past a limit is left out, and recorded as oversized. */
    public synchronized String write(byte[] content) {
        String hash = ContentHash.of(content);
        if (!given.add(hash)) {
            return hash;
        }
        if (content.length > Math.min(PIECE_BYTES, roomBytes)) {
            run.accept(new EvidenceChunk(hash, (long) content.length, 0L, null, false, true));
            return hash;
        }
        int first = 0;
        do {
            byte[] part = Arrays.copyOfRange(content, first, Math.min(content.length, first + CHUNK_BYTES));
            byte[] gzip = RawLog.compress(part, part.length);
            roomBytes -= gzip.length;
            run.accept(
                    new EvidenceChunk(hash, (long) content.length, (long) first, ByteBuffer.wrap(gzip), false, false));
            first += part.length;
        } while (first < content.length);
        return hash;
    }
}
