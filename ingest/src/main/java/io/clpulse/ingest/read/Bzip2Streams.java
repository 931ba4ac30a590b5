package io.clpulse.ingest.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;

/** The streams of a bzip2 file, one by one: the library would lose the last one's end to whatever follows it. */
final class Bzip2Streams extends InputStream {
    static final String MAGIC = "BZh";

    private final BufferedInputStream packed;
    private InputStream current;

    Bzip2Streams(BufferedInputStream packed) throws IOException {
        this.packed = packed;
        this.current = new BZip2CompressorInputStream(packed, false);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = current.read(bytes, offset, length);
        while (count < 0 && hasAnother()) {
            current = new BZip2CompressorInputStream(packed, false);
            count = current.read(bytes, offset, length);
        }
        return count;
    }

    private boolean hasAnother() throws IOException {
        packed.mark(MAGIC.length());
        boolean another = new String(packed.readNBytes(MAGIC.length()), ISO_8859_1).equals(MAGIC);
        packed.reset();
        if (!another && !Unpacked.isPadding(packed)) {
            throw new IOException(Unpacked.MORE_FOLLOWS);
        }
        return another;
    }
}
