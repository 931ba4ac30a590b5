package io.clpulse.executor.run;

import static java.util.Objects.requireNonNull;

import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.schedule.Job;
import io.clpulse.executor.schedule.Round;
import io.clpulse.executor.schedule.RoundResult;
import io.clpulse.executor.schedule.Work;
import io.clpulse.executor.source.Ordering;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Makes tests into works that run in JOCL workers. Each job keeps its worker until this is closed. */
public final class WorkerTests implements AutoCloseable {
    private final WorkerPool workers;
    private final Controls controls;
    private final Cancellation cancellation = new Cancellation();
    private final Map<Job, WorkerSupervisor> supervisors = new ConcurrentHashMap<>();
    private final Map<RunTarget, EvidenceWriter> evidence = new ConcurrentHashMap<>();

    /** One execution of a test. */
    record Task(Device device, RunTarget target, EvidenceWriter evidence, Entry entry, int iteration, boolean retry) {}

    public WorkerTests(WorkerPool workers, Controls controls) {
        this.workers = workers;
        this.controls = controls;
    }

    /** A timed test has nothing beside it. Without a device, a test can only be listed. */
    public Work of(Entry entry, @Nullable Device device, RunTarget target, @Nullable Duration expected) {
        return new Test(entry, device, target, expected);
    }

    /** Stops at once. Tests in progress become incomplete. */
    public void cancel() {
        cancellation.request();
        workers.kill();
    }

    public boolean isCancelled() {
        return cancellation.comesWithin(Duration.ZERO);
    }

    @Override
    public void close() {
        supervisors.values().forEach(WorkerSupervisor::close);
        supervisors.clear();
    }

    private final class Test implements Work {
        private final Entry entry;
        private final @Nullable Device device;
        private final RunTarget target;
        private final @Nullable Duration expected;
        private final AtomicInteger executions = new AtomicInteger();

        Test(Entry entry, @Nullable Device device, RunTarget target, @Nullable Duration expected) {
            this.entry = entry;
            this.device = device;
            this.target = target;
            this.expected = expected;
        }

        @Override
        public String name() {
            return entry.test().name();
        }

        @Override
        public Ordering ordering() {
            return entry.test().timed() ? Ordering.SERIAL : Ordering.FREE;
        }

        @Override
        public Optional<Duration> expected() {
            return Optional.ofNullable(expected);
        }

        @Override
        public boolean overlapsItself() {
            return true;
        }

        @Override
        public Round begin() {
            return Round.of(job -> execute(job, false, false));
        }

        @Override
        public void leaveOut(String reason) {
            Verdict verdict = Payloads.verdict(name(), null, executions.incrementAndGet(), Status.NOT_RUN);
            verdict.setMessage(reason);
            target.emit(verdict);
        }

        @Override
        public RoundResult again(Job job, Collection<String> tests, Set<String> retried) {
            return execute(job, retried.contains(name()), true);
        }

        private RoundResult execute(Job job, boolean retry, boolean freshWorker) {
            Device known = requireNonNull(device, "a test cannot run without a device");
            return supervisors
                    .computeIfAbsent(job, key -> new WorkerSupervisor(workers, controls, cancellation))
                    .run(
                            new Task(
                                    known,
                                    target,
                                    evidence.computeIfAbsent(target, run -> new EvidenceWriter(run::emit)),
                                    entry,
                                    executions.incrementAndGet(),
                                    retry),
                            freshWorker)
                    .map(status -> RoundResult.of(name(), status))
                    .orElse(RoundResult.STOPPED);
        }
    }
}
