package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Abort;
import io.clpulse.executor.framework.Resources;
import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.TestCase;
import io.clpulse.executor.framework.TestCase.Mode;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.executor.opencl.Kernel;
import java.util.List;

/** Speeds worth following over revisions. Every pass is verified before its figure counts. */
final class BenchSuite {
    static final int MEBIBYTE = 1 << 20;

    private BenchSuite() {}

    static List<TestCase> tests() {
        return List.of(
                test("launch_latency", new LaunchLatency(), Mode.ALL, 201),
                test("transfer_bandwidth", new TransferBandwidth(16 * MEBIBYTE), Mode.ALL, 11),
                test("transfer_bandwidth_large", new TransferBandwidth(256 * MEBIBYTE), Mode.NIGHTLY, 11),
                test("memory_bandwidth", new MemoryBandwidth(), Mode.ALL, 8),
                test("float_throughput", new FloatThroughput(), Mode.ALL, 11));
    }

    static Kernel kernel(String name, Workbench bench) {
        return bench.create().kernel(bench.sharedProgram(Resources.text("bench.cl")), name);
    }

    static void requireRoomFor(int bytes, Workbench bench) {
        if (bytes > bench.device().limits().allocationBytes()) {
            throw Abort.skip("the device cannot hold a buffer of " + bytes / MEBIBYTE + " MiB");
        }
    }

    /** Billions of this work in a second of the device's time. */
    static double rate(double work, CommandStamps timing) {
        if (timing.startNs() == 0 || timing.deviceNs() <= 0) {
            throw Abort.fail("the driver's stamps give no time: START=" + timing.startNs() + " END=" + timing.endNs());
        }
        return work / (double) timing.deviceNs();
    }

    private static TestCase test(String name, TestBody body, Mode mode, int passes) {
        return new TestCase(name, body, mode, TestCase.Mark.ACTIVE, true, passes);
    }
}
