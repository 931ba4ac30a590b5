package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Subtest;
import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.TestOutcome;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.executor.opencl.HostMemory;
import io.clpulse.executor.opencl.Kernel;
import io.clpulse.executor.opencl.WorkRange;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import org.jocl.cl_mem;

/** Chains of multiply-adds on whole numbers. Every result is exact, so it shows that each operation was done. */
record FloatThroughput() implements TestBody {
    private static final int CHAINS = 64;
    private static final int ROUNDS = 512;
    private static final int OPERATIONS_IN_A_MAD = 2;

    @Override
    public List<Subtest> prepare(Workbench bench) {
        return List.of(new Subtest("multiply-add", FloatThroughput::setUp));
    }

    private static Subtest.Pass setUp(Workbench bench) {
        int items = bench.device().isGpu() ? 1 << 20 : 1 << 15;
        ByteBuffer host = HostMemory.of(items * Integer.BYTES);
        IntBuffer sums = host.asIntBuffer();
        cl_mem output = bench.create().buffer(host.capacity());
        Kernel chains = BenchSuite.kernel("mad_chains", bench)
                .memory(0, output)
                .value(1, 1f)
                .value(2, ROUNDS);
        return () -> {
            int step = bench.random().nextInt(1, 256);
            int mark = bench.random().nextInt();
            CommandStamps launch =
                    bench.queue().launch(chains.value(3, (float) step).value(4, mark), WorkRange.of(items));
            bench.queue().read(output, host);
            int common = CHAINS * (CHAINS - 1) / 2 + CHAINS * ROUNDS * step;
            TestData.requireWithin(0, "int", items, item -> (common + CHAINS * (item & 0xff)) ^ mark, sums::get);
            double operations = (double) items * CHAINS * ROUNDS * OPERATIONS_IN_A_MAD;
            bench.measure("float_throughput", BenchSuite.rate(operations, launch), "GFLOP/s");
            return TestOutcome.PASS;
        };
    }
}
