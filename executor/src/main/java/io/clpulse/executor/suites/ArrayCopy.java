package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Subtest;
import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.executor.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jocl.cl_mem;

/** Copies 32-bit integers between buffers: all of one, or a part, which must leave the rest untouched. */
record ArrayCopy(boolean partial) implements TestBody {
    private static final int FIXED_LENGTH = 16_384;
    private static final int LONGEST = 131_072;
    private static final int RANDOM_CASES = 8;

    /** Subtests keep their names whatever the seed, so that they have a history. Their launches hold the sizes. */
    @Override
    public List<Subtest> prepare(Workbench bench) {
        List<Subtest> subtests = new ArrayList<>();
        if (!partial) {
            subtests.add(new Subtest("fixed size", own -> setUp(FIXED_LENGTH, own)));
        }
        for (int number = 1; number <= RANDOM_CASES; number++) {
            subtests.add(new Subtest(
                    (partial ? "random part " : "random size ") + number,
                    own -> setUp(partial ? FIXED_LENGTH : own.random().nextInt(2, LONGEST + 1), own)));
        }
        return subtests;
    }

    private Subtest.Pass setUp(int length, Workbench bench) {
        Random random = bench.random();
        int bytes = length * Integer.BYTES;
        int count = partial ? random.nextInt(1, length) : length;
        int copied = count * Integer.BYTES;
        int from = random.nextInt(length - count + 1) * Integer.BYTES;
        int to = random.nextInt(length - count + 1) * Integer.BYTES;
        ByteBuffer data = HostMemory.random(bytes, random);
        ByteBuffer before = HostMemory.random(bytes, random).put(to, TestData.poisonFor(data), from, copied);
        ByteBuffer after = HostMemory.of(bytes).put(0, before, 0, bytes).put(to, data, from, copied);
        cl_mem source = bench.create().buffer(bytes);
        cl_mem target = bench.create().buffer(bytes);
        bench.queue().write(source, data);
        return () -> {
            bench.queue().write(target, before);
            CommandStamps copy = bench.queue().copy(source, from, target, to, copied);
            TestData.requireInBuffer(after, target, bench);
            return StampCheck.judge(copy);
        };
    }
}
