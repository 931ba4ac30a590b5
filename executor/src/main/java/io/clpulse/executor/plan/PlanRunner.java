package io.clpulse.executor.plan;

import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.executor.run.Entry;
import io.clpulse.executor.run.WorkerTests;
import io.clpulse.executor.schedule.Scheduler;
import io.clpulse.executor.source.Plan;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunInfo;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Runs or lists a plan's commands and program tests. No worker is started unless a program test needs one. */
public final class PlanRunner {
    private final Plan plan;
    private final PlanSettings settings;
    private final WorkerTests workerTests;

    public PlanRunner(Plan plan, PlanSettings settings, WorkerPool workers) {
        this.plan = plan;
        this.settings = settings;
        this.workerTests = new WorkerTests(workers, settings.controls());
    }

    /** As {@link Scheduler#run}. A run for which nothing is chosen completes with no test. */
    public void run(List<PlanRun> runs) {
        List<PlanWorkload> workloads = runs.stream()
                .map(run -> new PlanWorkload(plan, settings, run, workerTests))
                .toList();
        try (workerTests) {
            Scheduler.run(
                    workloads.stream().map(PlanWorkload::workload).toList(),
                    settings.controls().pace(),
                    workerTests::isCancelled);
        } finally {
            workloads.forEach(PlanWorkload::close);
        }
    }

    /**
     * The whole names that a run would have, in the plan's order. An entry that cannot list its tests gives its own.
     *
     * @param device as in {@link PlanRun}, but it may be null for any plan
     */
    public List<String> list(@Nullable Device device, Consumer<String> warnings) {
        PlanSettings untraced = new PlanSettings(
                settings.controls(),
                settings.timeout(),
                false,
                settings.expectations(),
                settings.filter(),
                settings.shard(),
                settings.echo());
        PlanRun run = new PlanRun(device, true, new NoRun(warnings), RerunPolicy.OFF, Map.of(), Set.of(), Set.of());
        try (PlanWorkload workload = new PlanWorkload(plan, untraced, run, workerTests)) {
            return workload.tests();
        }
    }

    /** Stops at once. Tests in progress become incomplete. */
    public void cancel() {
        workerTests.cancel();
    }

    /** Takes the place of a run while nothing runs. */
    private record NoRun(Consumer<String> warnings) implements PlanTarget {
        @Override
        public void describe(RunInfo facts) {}

        @Override
        public void emit(SpecificRecord payload) {
            if (payload instanceof Notice notice) {
                warnings.accept(notice.getMessage());
            }
        }

        @Override
        public boolean skips(String test) {
            return false;
        }

        @Override
        public String rerun(Entry entry) {
            return entry.test().name();
        }

        @Override
        public boolean hasFailed() {
            return false;
        }

        @Override
        public void finish(Ending ending) {}
    }
}
