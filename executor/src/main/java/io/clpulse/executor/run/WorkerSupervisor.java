package io.clpulse.executor.run;

import io.clpulse.executor.framework.TestCase;
import io.clpulse.executor.framework.TestProgress;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.worker.Death;
import io.clpulse.executor.worker.Request;
import io.clpulse.executor.worker.Worker;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.problem.EnvironmentException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs one test at a time in a worker that it keeps, and replaces the worker when it dies or hangs. */
final class WorkerSupervisor implements AutoCloseable {
    /** Ctrl-C reaches the workers too, and one may die of it before this process has heard. */
    private static final Duration SIGNAL_DELAY = Duration.ofSeconds(2);

    /** Each costs a whole time limit, so a test whose every subtest hangs must not go on to its end. */
    private static final int MOST_TIMEOUTS_IN_A_TEST = 3;

    private final WorkerPool workers;
    private final Controls controls;
    private final Cancellation cancellation;
    private @Nullable Worker worker;

    WorkerSupervisor(WorkerPool workers, Controls controls, Cancellation cancellation) {
        this.workers = workers;
        this.controls = controls;
        this.cancellation = cancellation;
    }

    /** Returns the test's status, or nothing if it was cancelled before its end. */
    Optional<Status> run(WorkerTests.Task task, boolean freshWorker) {
        TestCase test = task.entry().test();
        TestReport report = new TestReport(task, controls.missingAssetsFail());
        if (test.mark() == TestCase.Mark.DISABLED) {
            return Optional.of(report.leaveOut(Status.DISABLED));
        }
        if (task.target().skips(test.name())) {
            return Optional.of(report.leaveOut(Status.SKIP));
        }
        try {
            if (freshWorker) {
                discardWorker();
                worker = workers.acquireFresh(task.device());
            }
            return execute(task, report);
        } catch (EnvironmentException e) {
            if (!cancellation.comesWithin(SIGNAL_DELAY)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        if (worker != null) {
            workers.release(worker);
        }
    }

    /** After a worker's death, the next one takes over from the following subtest, with a time limit of its own. */
    private Optional<Status> execute(WorkerTests.Task task, TestReport report) {
        Device device = task.device();
        workerFor(device);
        report.start();
        Status status;
        try {
            int timeouts = 0;
            int first;
            do {
                first = report.nextSubtest();
                Request request = new Request(device.index(), task.entry().test(), first, controls.settings());
                Death death = attempt(workerFor(device), request, report);
                if (death != null) {
                    if (cancellation.comesWithin(
                            death.kind() == Death.Kind.TOLD_TO_STOP ? SIGNAL_DELAY : Duration.ZERO)) {
                        report.cutShort(Status.INCOMPLETE, "interrupted", death);
                        return Optional.empty();
                    }
                    timeouts += death.kind() == Death.Kind.TIMED_OUT ? 1 : 0;
                    reportDeath(death, report);
                }
            } while (report.hasSubtestsLeft() && report.nextSubtest() > first && timeouts < MOST_TIMEOUTS_IN_A_TEST);
        } finally {
            status = report.finish();
        }
        return Optional.of(status);
    }

    private @Nullable Death attempt(Worker current, Request request, TestReport report) {
        boolean reusable = false;
        try {
            Optional<TestProgress.Stopped> stopped = current.run(request, controls.timeout(), report::take);
            if (stopped.isEmpty()) {
                return current.death();
            }
            report.stopped(stopped.get().result(), current.takeOutput());
            reusable = !stopped.get().spent();
            return null;
        } finally {
            if (!reusable) {
                discardWorker();
            }
        }
    }

    private void reportDeath(Death death, TestReport report) {
        if (death.kind() == Death.Kind.TIMED_OUT) {
            BigDecimal seconds =
                    BigDecimal.valueOf(controls.timeout().toMillis(), 3).stripTrailingZeros();
            report.cutShort(Status.TIMEOUT, "no result within " + seconds.toPlainString() + " s", death);
        } else {
            report.cutShort(Status.CRASH, "the worker process ended with " + death.cause(), death);
        }
    }

    private Worker workerFor(Device device) {
        if (worker != null && !worker.isAlive()) {
            discardWorker();
        }
        if (worker == null) {
            worker = workers.acquire(device);
        }
        return worker;
    }

    private void discardWorker() {
        if (worker != null) {
            workers.discard(worker);
            worker = null;
        }
    }
}
