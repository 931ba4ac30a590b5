package io.clpulse.cli.setup;

import io.clpulse.executor.framework.TestSettings;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.rerun.Rehearsal;
import io.clpulse.executor.run.Assignment;
import io.clpulse.executor.run.Controls;
import io.clpulse.executor.run.Entry;
import io.clpulse.executor.run.RunTarget;
import io.clpulse.executor.run.Runner;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.avro.specific.SpecificRecord;

/** Runs one of the demo's tests again in a worker of its own, so that it can be captured. */
final class DemoRehearsal implements Rehearsal, RunTarget {
    private static final Controls ONCE = new Controls(
            new TestSettings(1, false, 1, Set.of(), Long.MAX_VALUE),
            Duration.ofMinutes(1),
            1,
            0,
            1,
            false,
            false,
            true);

    private final Device device;
    private final Entry entry;
    private volatile Status status = Status.NOT_RUN;

    DemoRehearsal(Device device, Entry entry) {
        this.device = device;
        this.entry = entry;
    }

    @Override
    public Map<String, String> environment() {
        return System.getenv();
    }

    @Override
    public boolean canRunAlone() {
        return true;
    }

    @Override
    public Take run(Cast cast, Map<String, String> variables, BooleanSupplier stop) {
        status = Status.NOT_RUN;
        try (WorkerPool workers = new WorkerPool(variables)) {
            new Runner(workers, ONCE).run(List.of(new Assignment(device, List.of(entry), this)));
        }
        return new Take(status, null);
    }

    @Override
    public void emit(SpecificRecord payload) {
        if (payload instanceof Verdict verdict && verdict.getSubtest() == null) {
            status = verdict.getStatus();
        }
    }

    @Override
    public boolean skips(String test) {
        return false;
    }

    @Override
    public String rerun(Entry failed) {
        return "";
    }

    @Override
    public boolean hasFailed() {
        return false;
    }

    @Override
    public void finish(Ending ending) {}

    @Override
    public void close() {}
}
