package io.clpulse.executor.framework;

import io.clpulse.executor.opencl.Allocations;
import io.clpulse.executor.opencl.BuildStep;
import io.clpulse.executor.opencl.Command;
import io.clpulse.executor.opencl.CommandListener;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.schemas.Payloads;
import java.util.Set;
import java.util.function.Consumer;

/** Reports a test's commands, and the measurements of the chosen instruments. */
final class Recorder implements CommandListener {
    private final Consumer<TestProgress> progress;
    private final Set<Instrument> instruments;
    private boolean warmup;
    private boolean inKernel;
    private long kernelNs;
    private boolean driverSuspect;
    private boolean retiring;

    Recorder(Consumer<TestProgress> progress, Set<Instrument> instruments) {
        this.progress = progress;
        this.instruments = instruments;
    }

    /** What follows is set-up, which is left out of statistics like a warm-up. */
    void startSetUp() {
        warmup = true;
    }

    TestOutcome timePass(Subtest.Pass pass, boolean isWarmup) {
        warmup = isWarmup;
        kernelNs = 0;
        long startNs = System.nanoTime();
        TestOutcome result = pass.run();
        time(Instrument.WALL_CLOCK, "wall_clock", System.nanoTime() - startNs);
        if (kernelNs > 0) {
            time(Instrument.OPENCL_TIMER, "kernel_time", kernelNs);
        }
        return result;
    }

    void building(BuildStep step) {
        progress.accept(new TestProgress.Building(step));
    }

    void built(long buildNs) {
        time(Instrument.BUILD_TIME, "build_time", buildNs);
    }

    void allocated(Allocations allocations) {
        if (instruments.contains(Instrument.OPENCL_MEMORY)) {
            measure("memory_objects", allocations.memoryObjects(), "objects");
            measure("memory_allocated", (double) allocations.memoryBytes(), "bytes");
        }
    }

    void measure(String name, double value, String unit) {
        progress.accept(new TestProgress.Measured(name, value, unit, warmup));
    }

    /** After a fault on the device, some drivers fail every later call of the process. */
    boolean isDriverSuspect() {
        return driverSuspect;
    }

    void suspectDriver() {
        driverSuspect = true;
    }

    void retireWorker() {
        retiring = true;
    }

    boolean isWorkerSpent() {
        return driverSuspect || retiring;
    }

    @Override
    public void enqueuing(Command command) {
        inKernel = command.kernel() != null;
        progress.accept(new TestProgress.Enqueuing(command, warmup));
    }

    @Override
    public void finished(CommandStamps timing) {
        progress.accept(new TestProgress.Finished(timing));
        if (inKernel && timing.startNs() != 0) {
            kernelNs += timing.deviceNs();
        }
        gap("queue_to_submit", timing.queuedNs(), timing.submitNs());
        gap("submit_to_start", timing.submitNs(), timing.startNs());
        gap("start_to_end", timing.startNs(), timing.endNs());
    }

    @Override
    public void failed(int errorCode, boolean wasAccepted) {
        driverSuspect |= wasAccepted;
        progress.accept(new TestProgress.Failed(errorCode));
    }

    private void gap(String name, long fromNs, long toNs) {
        if (fromNs != 0 && toNs >= fromNs) {
            time(Instrument.OPENCL_TIMESTAMPS, name, toNs - fromNs);
        }
    }

    private void time(Instrument instrument, String name, long valueNs) {
        if (instruments.contains(instrument)) {
            measure(name, (double) valueNs, Payloads.NANOSECONDS);
        }
    }
}
