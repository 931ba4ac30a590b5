package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Abort;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.jocl.cl_mem;

/** Makes the data of the built-in tests and verifies it. A check that fails ends the subtest. */
final class TestData {
    private TestData() {}

    /** Ordinary numbers only, since a device may change a NaN or a subnormal as it moves it. */
    static ByteBuffer floats(int bytes, Random random) {
        ByteBuffer memory = HostMemory.of(bytes);
        for (int at = 0; at < bytes; at += Float.BYTES) {
            memory.putFloat(at, (random.nextFloat() - 0.5f) * 1024);
        }
        return memory;
    }

    /** Differs from the data in every byte, so that a command that does nothing cannot pass. */
    static ByteBuffer poisonFor(ByteBuffer data) {
        ByteBuffer poison = HostMemory.of(data.capacity());
        for (int at = 0; at < data.capacity(); at++) {
            poison.put(at, (byte) ~data.get(at));
        }
        return poison;
    }

    static void requireInBuffer(ByteBuffer expected, cl_mem buffer, Workbench bench) {
        ByteBuffer actual = poisonFor(expected);
        bench.queue().read(buffer, actual);
        requireEqual(expected, actual);
    }

    static void requireEqual(ByteBuffer expected, ByteBuffer actual) {
        if (!expected.equals(actual)) {
            requireWithin(0, "byte", expected.capacity(), at -> expected.get(at) & 0xff, at -> actual.get(at) & 0xff);
        }
    }

    static void requireWithin(
            int tolerance, String type, int count, IntUnaryOperator expected, IntUnaryOperator actual) {
        int wrong = 0;
        int first = 0;
        long worstError = 0;
        for (int index = count - 1; index >= 0; index--) {
            long error = Math.abs((long) expected.applyAsInt(index) - actual.applyAsInt(index));
            if (error > tolerance) {
                wrong++;
                first = index;
                worstError = Math.max(worstError, error);
            }
        }
        if (wrong > 0) {
            throw Abort.fail("%s[%d]: expected %d, got %d; %d of %d wrong, worst error %d"
                    .formatted(
                            type,
                            first,
                            expected.applyAsInt(first),
                            actual.applyAsInt(first),
                            wrong,
                            count,
                            worstError));
        }
    }
}
