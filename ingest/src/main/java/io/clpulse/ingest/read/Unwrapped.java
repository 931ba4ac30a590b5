package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarUtils;
import org.apache.commons.io.IOUtils;

/** What a stream holds under its compression, and whether that is an archive. Closing it closes the stream. */
final class Unwrapped implements Closeable {
    private static final int TAR_HEADER_BYTES = 512;
    private static final int TAR_MAGIC_OFFSET = 257;

    enum Kind {
        ZIP,
        TAR,
        COMPRESSED_AGAIN,
        OTHER
    }

    private final InputStream source;
    private final Unpacked unpacked;
    private final InputStream bytes;
    private final Kind kind;

    Unwrapped(InputStream source) throws IOException {
        this.source = source;
        this.unpacked = new Unpacked(source);
        Lookahead start = new Lookahead(unpacked);
        boolean more = true;
        while (more && !isPlainlyText(start.head())) {
            more = start.grow(TAR_HEADER_BYTES);
        }
        this.kind = kindOf(start.head());
        this.bytes = start.whole();
    }

    Kind kind() {
        return kind;
    }

    boolean isArchive() {
        return kind == Kind.ZIP || kind == Kind.TAR;
    }

    /** They simply end where there is damage. */
    InputStream bytes() {
        return bytes;
    }

    /** Why the bytes ended early, if they did. */
    Optional<String> damage() {
        return unpacked.damage();
    }

    /** Whether the damage is such that the bytes before it may be wrong too. */
    boolean isCorrupt() {
        return unpacked.isCorrupt();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(unpacked, source);
    }

    /** A log that is still being written is not kept waiting for a whole tar header. */
    private static boolean isPlainlyText(String head) {
        return head.indexOf('\0') < 0
                && !head.startsWith("PK")
                && (head.indexOf('\n') >= 0 || head.startsWith("<") || head.startsWith("{"));
    }

    private static Kind kindOf(String head) {
        if (head.startsWith("PK\3\4") || head.startsWith("PK\5\6")) {
            return Kind.ZIP;
        }
        if (head.indexOf('\0') >= 0 && (head.startsWith("ustar", TAR_MAGIC_OFFSET) || hasTarChecksum(head))) {
            return Kind.TAR;
        }
        return Unpacked.isCompressed(head) ? Kind.COMPRESSED_AGAIN : Kind.OTHER;
    }

    /** The oldest tars have no magic. */
    private static boolean hasTarChecksum(String head) {
        try {
            return head.length() == TAR_HEADER_BYTES && TarUtils.verifyCheckSum(head.getBytes(ISO_8859_1));
        } catch (IllegalArgumentException notOctal) {
            return false;
        }
    }
}
