package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Subtest;
import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.TestOutcome;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.executor.opencl.HostMemory;
import io.clpulse.executor.opencl.Kernel;
import io.clpulse.executor.opencl.WorkRange;
import io.clpulse.schemas.Payloads;
import java.nio.ByteBuffer;
import java.util.List;
import org.jocl.cl_mem;

/** The host's time from enqueueing the smallest kernel until it sees it finish. */
record LaunchLatency() implements TestBody {
    @Override
    public List<Subtest> prepare(Workbench bench) {
        return List.of(new Subtest("one work-item", LaunchLatency::setUp));
    }

    private static Subtest.Pass setUp(Workbench bench) {
        cl_mem buffer = bench.create().buffer(Integer.BYTES);
        Kernel store = BenchSuite.kernel("store_one", bench).memory(0, buffer);
        return () -> {
            int value = bench.random().nextInt();
            CommandStamps launch = bench.queue().launch(store.value(1, value), WorkRange.of(1));
            ByteBuffer actual = HostMemory.of(Integer.BYTES).putInt(0, ~value);
            bench.queue().read(buffer, actual);
            TestData.requireWithin(0, "int", 1, at -> value, actual::getInt);
            bench.measure("launch_latency", (double) launch.hostNs(), Payloads.NANOSECONDS);
            return TestOutcome.PASS;
        };
    }
}
