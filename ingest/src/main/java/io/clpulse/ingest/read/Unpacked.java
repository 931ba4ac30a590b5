package io.clpulse.ingest.read;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** A stream without its compression, if it has any. Where it breaks off or is damaged, it simply ends, and says why. */
final class Unpacked extends InputStream {
    private static final int MAGIC_BYTES = 4;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int XZ_MEMORY_KIB = 200 << 10;

    private final BoundedInputStream packed;
    private InputStream unpacked = InputStream.nullInputStream();
    private boolean compressed = true;
    private long unpackedBytes;
    private @Nullable String damage;

    Unpacked(InputStream source) throws IOException {
        Lookahead start = new Lookahead(source);
        start.fill(MAGIC_BYTES);
        packed = BoundedInputStream.builder().setInputStream(start.whole()).get();
        try {
            unpacked = decompressor(start.head());
        } catch (IOException e) {
            damage = reason(e);
        }
    }

    /** Why it ended early, if it did. */
    Optional<String> damage() {
        return Optional.ofNullable(damage);
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        try {
            int count = damage == null ? unpacked.read(bytes, offset, length) : -1;
            unpackedBytes += Math.max(0, count);
            checkLimits();
            return count;
        } catch (IOException e) {
            damage = reason(e);
            return -1;
        }
    }

    @Override
    public void close() throws IOException {
        unpacked.close();
    }

    private InputStream decompressor(String magic) throws IOException {
        if (magic.startsWith("\u001f\u008b")) {
            return new GZIPInputStream(new AlwaysMore(packed), BUFFER_BYTES);
        }
        if (magic.matches("BZh[1-9]")) {
            return new BZip2CompressorInputStream(new BufferedInputStream(packed, BUFFER_BYTES), true);
        }
        if (magic.equals("\u00fd7zX")) {
            return new XZInputStream(new BufferedInputStream(packed, BUFFER_BYTES), XZ_MEMORY_KIB);
        }
        if (magic.equals("(\u00b5/\u00fd")) {
            return new ZstdInputStreamNoFinalizer(packed);
        }
        compressed = false;
        return packed;
    }

    private void checkLimits() {
        if (compressed && unpackedBytes > Limits.DECOMPRESSED_BYTES) {
            throw new InputException("it unpacks to more than the limit of %d GiB; unpack it first"
                    .formatted(Limits.DECOMPRESSED_BYTES >> 30));
        }
        if (unpackedBytes > Limits.FREELY_DECOMPRESSED_BYTES
                && unpackedBytes / Limits.COMPRESSION_RATIO > packed.getCount()) {
            throw new InputException("it unpacks to more than the limit of %d times its size; unpack it first"
                    .formatted(Limits.COMPRESSION_RATIO));
        }
    }

    private static String reason(IOException failure) {
        return failure instanceof EOFException ? "it is cut short" : Problems.reason(failure);
    }

    /** GZIPInputStream looks for a further member only if bytes are available, which a slow upload's may not be. */
    private static final class AlwaysMore extends FilterInputStream {
        AlwaysMore(InputStream stream) {
            super(stream);
        }

        @Override
        public int available() {
            return 1;
        }
    }
}
