package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Subtest;
import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.TestOutcome;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.opencl.HostMemory;
import io.clpulse.executor.opencl.Kernel;
import io.clpulse.executor.opencl.WorkRange;
import java.nio.ByteBuffer;
import java.util.List;
import org.jocl.cl_mem;

/** A kernel reads one buffer and writes another. Both count. */
record MemoryBandwidth() implements TestBody {
    private static final int BYTES_IN_A_WORK_ITEM = 16;

    @Override
    public List<Subtest> prepare(Workbench bench) {
        int bytes = bytesFor(bench.device());
        BenchSuite.requireRoomFor(bytes, bench);
        return List.of(new Subtest(bytes / BenchSuite.MEBIBYTE + " MiB", own -> setUp(bytes, own)));
    }

    /** A large GPU has a cache that would hold the smaller size. */
    private static int bytesFor(Device device) {
        boolean large = device.isGpu() && device.limits().memoryBytes() > (6L << 30);
        return (large ? 256 : 32) * BenchSuite.MEBIBYTE;
    }

    private static Subtest.Pass setUp(int bytes, Workbench bench) {
        ByteBuffer host = HostMemory.of(bytes);
        Sequence.fill(host, 0);
        cl_mem input = bench.create().buffer(bytes);
        cl_mem output = bench.create().buffer(bytes);
        Kernel copy = BenchSuite.kernel("copy_salted", bench).memory(0, input).memory(1, output);
        bench.queue().write(input, host);
        return () -> {
            int salt = bench.random().nextInt();
            CommandStamps launch =
                    bench.queue().launch(copy.value(2, salt), WorkRange.of(bytes / BYTES_IN_A_WORK_ITEM));
            bench.queue().read(output, host);
            Sequence.require(host, salt);
            bench.measure("memory_bandwidth", BenchSuite.rate(2.0 * bytes, launch), "GB/s");
            return TestOutcome.PASS;
        };
    }
}
