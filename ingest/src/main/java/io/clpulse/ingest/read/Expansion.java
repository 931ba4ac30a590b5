package io.clpulse.ingest.read;

import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.problem.InputException;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** How much a whole artifact has unpacked to. Each method throws InputException past a limit. */
final class Expansion {
    private @Nullable BoundedInputStream archive;
    private long earlierPackedBytes;
    private long unpackedBytes;
    private long entries;

    static void checkRatio(long unpackedBytes, long packedBytes) {
        if (unpackedBytes > Limits.FREELY_DECOMPRESSED_BYTES
                && unpackedBytes / Limits.COMPRESSION_RATIO > packedBytes) {
            throw new InputException("it unpacks to more than the limit of %d times its size; unpack it first"
                    .formatted(Limits.COMPRESSION_RATIO));
        }
    }

    /** Names the outermost archive that is read from now on. */
    void readFrom(BoundedInputStream next) {
        earlierPackedBytes = packedBytes();
        archive = next;
    }

    void add(long bytes) {
        unpackedBytes += bytes;
        expectUnpacked(0);
    }

    /** For bytes that are still to come from what has been read. */
    void expectUnpacked(long bytes) {
        expect(bytes);
        checkRatio(unpackedBytes + bytes, packedBytes());
    }

    /** For bytes that a header announces. */
    void expect(long bytes) {
        if (bytes > Limits.ARTIFACT_BYTES - unpackedBytes) {
            throw new InputException("it unpacks to more than the limit of %d GiB for an artifact; unpack it first"
                    .formatted(Limits.ARTIFACT_BYTES >> 30));
        }
    }

    void addEntry() {
        entries++;
        expectEntries(0);
    }

    void expectEntries(long count) {
        if (entries + count > Limits.ARTIFACT_ENTRIES) {
            throw new InputException("it has more files and folders than the limit of %d; name the logs in it"
                    .formatted(Limits.ARTIFACT_ENTRIES));
        }
    }

    private long packedBytes() {
        return earlierPackedBytes + (archive == null ? 0 : archive.getCount());
    }
}
