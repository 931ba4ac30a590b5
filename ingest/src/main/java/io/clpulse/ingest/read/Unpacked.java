package io.clpulse.ingest.read;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.clpulse.ingest.text.Limits;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** A stream without its compression, if it has any. Where it breaks off or is damaged, it simply ends, and says why. */
final class Unpacked extends InputStream {
    static final String MORE_FOLLOWS = "something else follows its compressed data, and was not read";

    private static final String CUT = "it is cut short";
    private static final String GZIP = "\u001f\u008b";
    private static final Pattern BZIP2 = Pattern.compile(Bzip2Streams.MAGIC + "[1-9]");
    private static final String XZ = "\u00fd7zX";
    private static final String ZSTANDARD = "(\u00b5/\u00fd";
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
        try {
            start.fill(MAGIC_BYTES);
        } catch (IOException e) {
            damage = reason(e);
        }
        packed = BoundedInputStream.builder().setInputStream(start.whole()).get();
        try {
            unpacked = decompressor(start.head());
        } catch (IOException e) {
            damage = reason(e);
        }
    }

    static boolean isCompressed(String head) {
        return head.startsWith(GZIP)
                || BZIP2.matcher(head).lookingAt()
                || head.startsWith(XZ)
                || head.startsWith(ZSTANDARD);
    }

    /** Whether the rest of a stream is zeros, with which tar and dd fill their last block. */
    static boolean isPadding(InputStream rest) throws IOException {
        byte[] block = new byte[1 << 12];
        for (int count = rest.read(block); count >= 0; count = rest.read(block)) {
            for (int index = 0; index < count; index++) {
                if (block[index] != 0) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Whether what it gave before the damage may be wrong too. */
    boolean isCorrupt() {
        return compressed && damage != null && !damage.equals(CUT) && !damage.equals(MORE_FOLLOWS);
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
        if (magic.startsWith(GZIP)) {
            return new GzipMembers(packed, BUFFER_BYTES);
        }
        if (BZIP2.matcher(magic).matches()) {
            return new Bzip2Streams(new BufferedInputStream(packed, BUFFER_BYTES));
        }
        if (magic.equals(XZ)) {
            return new XZInputStream(new BufferedInputStream(packed, BUFFER_BYTES), XZ_MEMORY_KIB);
        }
        if (magic.equals(ZSTANDARD)) {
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
        Expansion.checkRatio(unpackedBytes, packed.getCount());
    }

    private static String reason(IOException failure) {
        String said = Problems.reason(failure);
        if (failure instanceof EOFException || said.startsWith("Truncated")) {
            return CUT;
        }
        // The words of the xz and Zstandard libraries.
        return said.startsWith("Garbage after") || said.endsWith("Unknown frame descriptor") ? MORE_FOLLOWS : said;
    }
}
