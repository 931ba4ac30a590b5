package io.clpulse.executor.framework;

import io.clpulse.executor.opencl.Allocations;
import io.clpulse.executor.opencl.CommandQueue;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.opencl.DeviceContext;
import java.util.Random;
import java.util.SplittableRandom;
import org.jocl.cl_program;

/** What a test or subtest works with. Whatever it allocates here is released when it ends. */
public final class Workbench implements AutoCloseable {
    private final DeviceContext context;
    private final Recorder recorder;
    private final Allocations allocations;
    private final Random random;
    private final boolean strict;

    Workbench(DeviceContext context, Recorder recorder, long seed, boolean strict) {
        this.context = context;
        this.recorder = recorder;
        this.allocations = context.allocations(recorder::built, recorder::building);
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.strict = strict;
    }

    public Device device() {
        return context.device();
    }

    public Allocations create() {
        return allocations;
    }

    public CommandQueue queue() {
        return context.queue(recorder);
    }

    /** See {@link DeviceContext#sharedProgram}. */
    public cl_program sharedProgram(String source) {
        return context.sharedProgram(source, recorder::building);
    }

    /** Depends on the run's seed and this test and subtest alone, so a rerun draws the same numbers. */
    public Random random() {
        return random;
    }

    public boolean isStrict() {
        return strict;
    }

    /** Has a new worker take the next test, because this one may have left something behind in the driver. */
    public void retireWorker() {
        recorder.retireWorker();
    }

    public void measure(String name, double value, String unit) {
        recorder.measure(name, value, unit);
    }

    @Override
    public void close() {
        allocations.close();
    }
}
