package io.clpulse.ingest.read;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Bounds what an archive's reader takes at those steps where it keeps all that it reads in memory. */
final class Allowance extends ProxyInputStream {
    private long bytesLeft = Long.MAX_VALUE;

    Allowance(InputStream stream) {
        super(stream);
    }

    void allow(long bytes) {
        bytesLeft = bytes;
    }

    @Override
    protected void afterRead(int count) throws IOException {
        bytesLeft -= Math.max(0, count);
        if (bytesLeft < 0) {
            throw new IOException("an entry's header or end was not found where it should be");
        }
    }
}
