package io.clpulse.executor.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/** Memory to transfer. It can lie on the heap because every transfer blocks. */
public final class HostMemory {
    private HostMemory() {}

    public static ByteBuffer of(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }

    public static ByteBuffer random(int bytes, Random random) {
        byte[] values = new byte[bytes];
        random.nextBytes(values);
        return ByteBuffer.wrap(values).order(ByteOrder.nativeOrder());
    }
}
