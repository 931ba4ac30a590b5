package io.clpulse.executor.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.executor.framework.TestSettings;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.executor.run.Controls;
import io.clpulse.executor.run.Entry;
import io.clpulse.executor.run.Shard;
import io.clpulse.executor.source.Plan;
import io.clpulse.executor.source.PlanEntry;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.executor.wrap.Exec;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunInfo;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.apache.avro.specific.SpecificRecord;

/** Runs entries as suite does, and keeps the run in memory. */
final class Planned {
    final WorkerPool workers = new WorkerPool();
    final List<String> finished = new CopyOnWriteArrayList<>();
    int jobs = 1;
    int retries;
    boolean traced;
    Device device;
    String filter;
    Shard shard;
    Expectations expectations = Expectations.NONE;
    RerunPolicy reruns = RerunPolicy.OFF;
    Map<String, Duration> durations = Map.of();
    Set<String> doneEntries = Set.of();
    Set<String> doneTests = Set.of();
    String cancelAt;

    Exec.Run run(PlanEntry... entries) {
        ByteArrayOutputStream echo = new ByteArrayOutputStream();
        PlanRunner runner = runner(echo, entries);
        Target target = new Target(runner);
        runner.run(List.of(new PlanRun(device, false, target, reruns, durations, doneEntries, doneTests)));
        return new Exec.Run(target.collected, target.ending, echo.toString(UTF_8));
    }

    List<String> list(PlanEntry... entries) {
        return runner(new ByteArrayOutputStream(), entries).list(device, warning -> {});
    }

    private PlanRunner runner(ByteArrayOutputStream echo, PlanEntry... entries) {
        TestSettings tests = new TestSettings(1, false, null, Set.of(), Long.MAX_VALUE);
        Duration timeout = Duration.ofMinutes(2);
        Controls controls = new Controls(tests, timeout, 1, retries, jobs, false, false, false);
        Pattern pattern = filter == null ? null : Pattern.compile(filter);
        return new PlanRunner(
                new Plan("suite", List.of(entries), List.of()),
                new PlanSettings(controls, timeout, traced, expectations, pattern, shard, echo),
                workers);
    }

    private final class Target implements PlanTarget {
        final CollectingSink collected = new CollectingSink();
        final RunSink sink = expectations.apply(collected);
        final PlanRunner runner;
        volatile Ending ending;

        Target(PlanRunner runner) {
            this.runner = runner;
        }

        @Override
        public void describe(RunInfo facts) {
            sink.describe(facts);
        }

        @Override
        public void emit(SpecificRecord payload) {
            sink.emit(payload);
        }

        @Override
        public boolean skips(String test) {
            return expectations.skips(test);
        }

        @Override
        public String rerun(Entry entry) {
            return "again " + entry.test().name();
        }

        @Override
        public boolean hasFailed() {
            return collected.outcome(Ending.COMPLETED) == Outcome.FAILED;
        }

        @Override
        public void started(String entry) {
            if (entry.equals(cancelAt)) {
                runner.cancel();
            }
        }

        @Override
        public void finished(String entry) {
            finished.add(entry);
        }

        @Override
        public void finish(Ending how) {
            ending = how;
        }
    }
}
