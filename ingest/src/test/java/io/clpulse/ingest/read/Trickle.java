package io.clpulse.ingest.read;

import java.io.ByteArrayInputStream;
import java.util.Random;

/** Gives its bytes in pieces of random sizes, and never says that more are available. */
final class Trickle extends ByteArrayInputStream {
    private final Random random;

    Trickle(byte[] bytes, Random random) {
        super(bytes);
        this.random = random;
    }

    @Override
    public synchronized int read(byte[] bytes, int offset, int length) {
        return super.read(bytes, offset, Math.min(length, 1 + random.nextInt(random.nextBoolean() ? 3 : 200)));
    }

    @Override
    public synchronized int available() {
        return 0;
    }
}
