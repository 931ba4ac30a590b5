package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;

/** The first bytes of a stream, read to tell its format and then put back. */
final class Lookahead {
    private static final int FEW_BYTES = 4096;
    private static final int STEP_BYTES = 1 << 16;

    private final InputStream stream;
    private final ByteArrayOutputStream head = new ByteArrayOutputStream();
    private final byte[] step = new byte[STEP_BYTES];

    Lookahead(InputStream stream) {
        this.stream = stream;
    }

    /**
     * Waits for more bytes: any while it holds few, else half as many again, so that searching it each time stays
     * cheap. Returns false if there were none, or it holds as many as the limit.
     */
    boolean grow(int limit) throws IOException {
        int before = head.size();
        extend(limit);
        if (before > FEW_BYTES) {
            fill(Math.min(limit, before + before / 2));
        }
        return head.size() > before;
    }

    /** Reads on until it holds this many bytes, or all that there are. */
    void fill(int bytes) throws IOException {
        boolean more = true;
        while (more) {
            more = extend(bytes);
        }
    }

    /** One character for each byte. */
    String head() {
        return head.toString(ISO_8859_1);
    }

    /** The stream from its first byte. */
    InputStream whole() {
        return new SequenceInputStream(
                new ByteArrayInputStream(head.toByteArray()), CloseShieldInputStream.wrap(stream));
    }

    private boolean extend(int limit) throws IOException {
        int count = head.size() < limit ? stream.read(step, 0, Math.min(STEP_BYTES, limit - head.size())) : -1;
        head.write(step, 0, Math.max(0, count));
        return count >= 0;
    }
}
