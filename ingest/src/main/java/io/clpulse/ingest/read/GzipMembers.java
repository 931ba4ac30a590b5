package io.clpulse.ingest.read;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** The members of a gzip file. The JDK ignores whatever follows the last; this fails on all but zeros. */
final class GzipMembers extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    private final Watched packed;
    private long filledTo;

    GzipMembers(InputStream packed, int bufferBytes) throws IOException {
        this(new Watched(packed), bufferBytes);
    }

    private GzipMembers(Watched packed, int bufferBytes) throws IOException {
        super(packed, bufferBytes);
        this.packed = packed;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = super.read(bytes, offset, length);
        if (count < 0
                && (packed.contentEnd > filledTo - inf.getRemaining() + TRAILER_BYTES || !Unpacked.isPadding(packed))) {
            throw new IOException(Unpacked.MORE_FOLLOWS);
        }
        return count;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        filledTo = packed.position;
    }

    private static final class Watched extends FilterInputStream {
        private long position;
        /** Just past the last byte that was not zero. */
        private long contentEnd;

        Watched(InputStream stream) {
            super(stream);
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = super.read(bytes, offset, length);
            int content = count;
            while (content > 0 && bytes[offset + content - 1] == 0) {
                content--;
            }
            contentEnd = content > 0 ? position + content : contentEnd;
            position += Math.max(0, count);
            return count;
        }

        /** The JDK looks for a further member only if bytes are available, which a slow upload's may not be. */
        @Override
        public int available() {
            return 1;
        }

        /** The JDK closes it when it finds no further member. */
        @Override
        public void close() {}
    }
}
