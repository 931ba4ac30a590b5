package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Subtest;
import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.TestOutcome;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.executor.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.List;
import org.jocl.cl_mem;

/** Blocking transfers of ordinary, pageable memory, by the host's clock, which includes the driver's staging. */
record TransferBandwidth(int bytes) implements TestBody {
    @Override
    public List<Subtest> prepare(Workbench bench) {
        BenchSuite.requireRoomFor(bytes, bench);
        return List.of(new Subtest(bytes / BenchSuite.MEBIBYTE + " MiB", this::setUp));
    }

    private Subtest.Pass setUp(Workbench bench) {
        cl_mem buffer = bench.create().buffer(bytes);
        ByteBuffer data = HostMemory.of(bytes);
        ByteBuffer actual = HostMemory.of(bytes);
        return () -> {
            int salt = bench.random().nextInt();
            Sequence.fill(data, salt);
            CommandStamps write = bench.queue().write(buffer, data);
            CommandStamps read = bench.queue().read(buffer, actual);
            Sequence.require(actual, salt);
            bench.measure("write_bandwidth", (double) bytes / (double) write.hostNs(), "GB/s");
            bench.measure("read_bandwidth", (double) bytes / (double) read.hostNs(), "GB/s");
            return TestOutcome.PASS;
        };
    }
}
