package io.clpulse.query.questions;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The bytes of a piece of evidence, which are read as they are needed. */
public final class EvidenceContent {
    private static final int TELLING_BYTES = 1024;
    private static final int TEXT_BYTES = 2 << 20;
    private static final int COPIED_AT_ONCE_BYTES = 4 << 20;

    private final Bytes bytes;

    /** Where they are. */
    public interface Bytes {
        byte[] read(long firstByte, int mostBytes);
    }

    /** What the first bytes say. An IL is binary. */
    public enum Encoding {
        TEXT,
        ZIP,
        BINARY
    }

    public EvidenceContent(Path file) {
        this((firstByte, mostBytes) -> read(file, firstByte, mostBytes));
    }

    public EvidenceContent(Bytes bytes) {
        this.bytes = bytes;
    }

    public Encoding encoding() {
        String start = new String(read(0, TELLING_BYTES), ISO_8859_1);
        if (start.startsWith("PK\3\4")) {
            return Encoding.ZIP;
        }
        // A source or log can end with the terminator of its C string.
        return start.stripTrailing().replaceFirst("\0++$", "").contains("\0") ? Encoding.BINARY : Encoding.TEXT;
    }

    /** Empty unless it is text. A very long one is cut, and says so. */
    public Optional<String> text() {
        if (encoding() != Encoding.TEXT) {
            return Optional.empty();
        }
        String text = new String(read(0, TEXT_BYTES), UTF_8).replace("\0", "");
        return Optional.of(read(TEXT_BYTES, 1).length == 0 ? text : text + "\n[clpulse: cut at 2 MiB]");
    }

    /** Fewer bytes at the end, and none at its very end or past it. */
    public byte[] read(long firstByte, int mostBytes) {
        return bytes.read(firstByte, mostBytes);
    }

    public void copyTo(OutputStream target) throws IOException {
        long copied = 0;
        byte[] part;
        do {
            part = read(copied, COPIED_AT_ONCE_BYTES);
            target.write(part);
            copied += part.length;
        } while (part.length == COPIED_AT_ONCE_BYTES);
    }

    private static byte[] read(Path file, long firstByte, int mostBytes) {
        try (InputStream content = Files.newInputStream(file)) {
            return content.skip(firstByte) < firstByte ? new byte[0] : content.readNBytes(mostBytes);
        } catch (IOException e) {
            throw new EnvironmentException("cannot read the evidence %s: %s".formatted(file, Problems.reason(e)), e);
        }
    }
}
