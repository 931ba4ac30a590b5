package io.clpulse.executor.run;

import static java.util.Objects.requireNonNull;

import io.clpulse.executor.framework.TestCase;
import io.clpulse.executor.framework.TestOutcome;
import io.clpulse.executor.framework.TestProgress;
import io.clpulse.executor.opencl.Command;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.executor.trace.CrashScene;
import io.clpulse.executor.worker.Death;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the progress of one execution of a test, through however many workers, into events. */
final class TestReport {
    private final WorkerTests.Task task;
    private final RunTarget target;
    private final String test;
    private final boolean expectsFailure;
    private final boolean missingAssetsFail;
    private final WorkerBuilds builds;
    private final StringBuilder output = new StringBuilder();
    private List<String> subtests = List.of();
    private int nextSubtest;
    private long startNs;
    private long subtestStartNs;
    private @Nullable String subtest;
    private @Nullable String subtestLocation;
    private @Nullable Launch inFlight;

    /** The first of the worst findings so far, which becomes the test's own verdict. */
    private @Nullable Finding worst;

    private record Finding(
            Status status,
            @Nullable String message,
            @Nullable String location,
            CrashScene scene) {
        Finding(Status status, @Nullable String message, @Nullable String location) {
            this(status, message, location, CrashScene.UNKNOWN);
        }
    }

    TestReport(WorkerTests.Task task, boolean missingAssetsFail) {
        this.task = task;
        this.target = task.target();
        this.test = task.entry().test().name();
        this.builds = new WorkerBuilds(target, task.evidence(), test, task.iteration());
        this.expectsFailure = task.entry().test().mark() == TestCase.Mark.EXPECTED_FAILURE;
        this.missingAssetsFail = missingAssetsFail;
    }

    Status leaveOut(Status status) {
        target.emit(Payloads.verdict(test, null, task.iteration(), status));
        return status;
    }

    void start() {
        startNs = System.nanoTime();
        target.emit(new TestStarted(test, null, task.iteration()));
    }

    int nextSubtest() {
        return nextSubtest;
    }

    boolean hasSubtestsLeft() {
        return nextSubtest < subtests.size();
    }

    void take(TestProgress progress) {
        if (progress instanceof TestProgress.Prepared prepared) {
            subtests = prepared.subtests();
        } else if (progress instanceof TestProgress.SubtestStarted started) {
            startSubtest(started);
        } else if (progress instanceof TestProgress.Building building) {
            builds.take(building.step(), subtest);
        } else if (progress instanceof TestProgress.Refused refused) {
            target.emit(Payloads.apiError(test, subtest, task.iteration(), refused.call(), refused.errorCode(), 1));
        } else if (progress instanceof TestProgress.Enqueuing enqueuing) {
            inFlight = launch(enqueuing.command(), enqueuing.warmup());
        } else if (progress instanceof TestProgress.Finished finished) {
            stamp(requireNonNull(inFlight), finished.timing());
            emitLaunch();
        } else if (progress instanceof TestProgress.Failed failed) {
            requireNonNull(inFlight).setError(failed.errorCode());
            emitLaunch();
        } else if (progress instanceof TestProgress.Measured measured) {
            target.emit(new Measurement(
                    test,
                    subtest,
                    task.iteration(),
                    measured.name(),
                    measured.value(),
                    measured.unit(),
                    measured.warmup()));
        } else if (progress instanceof TestProgress.SubtestEnded ended) {
            Verdict verdict = endSubtest(finding(ended.result().at(subtestLocation)), ended.durationNs());
            verdict.setLenient(ended.result().kind() == TestOutcome.Kind.LENIENT_PASS);
            target.emit(verdict);
        }
    }

    /** A worker reached its end. A pass here says nothing if there are subtests: they may all have been skipped. */
    void stopped(TestOutcome result, String printed) {
        output.append(printed);
        if (!result.passed() || subtests.isEmpty()) {
            note(finding(result));
        }
    }

    /** A worker died, and what it was doing gets this status. */
    void cutShort(Status status, String cause, Death death) {
        String printed = death.output();
        String building = builds.abandon();
        CrashScene scene =
                building == null ? death.scene() : new CrashScene(death.scene().stack(), building);
        output.append(printed);
        String message = cause;
        if (inFlight != null) {
            String kernel = inFlight.getKernel();
            message += " during " + (kernel == null ? inFlight.getCommand() : "kernel " + kernel);
            inFlight.setInFlight(true);
            emitLaunch();
        }
        if (subtest == null) {
            note(new Finding(status, message, null, scene));
        } else {
            Verdict verdict = endSubtest(
                    new Finding(status, message, subtestLocation, scene), System.nanoTime() - subtestStartNs);
            verdict.setOutput(printed.isEmpty() ? null : printed);
            target.emit(verdict);
        }
    }

    /** Returns the status as the run took it, expectations considered. */
    Status finish() {
        Finding notReached = new Finding(Status.NOT_RUN, "the test ended before this subtest", null);
        for (String name : subtests.subList(nextSubtest, subtests.size())) {
            note(notReached);
            target.emit(verdict(name, notReached));
        }
        Finding finding = worst != null ? worst : new Finding(Status.INCOMPLETE, null, null);
        if (expectsFailure && finding.status() == Status.PASS) {
            target.emit(new Notice(Severity.WARNING, test + " is marked expected_failure, but passed", test, null));
        }
        Verdict verdict = verdict(null, finding);
        verdict.setDurationNs(System.nanoTime() - startNs);
        verdict.setOutput(output.isEmpty() ? null : output.toString());
        target.emit(verdict);
        return verdict.getStatus();
    }

    private void startSubtest(TestProgress.SubtestStarted started) {
        subtest = subtests.get(started.index());
        subtestLocation = started.location();
        subtestStartNs = System.nanoTime();
        nextSubtest = started.index() + 1;
        target.emit(new TestStarted(test, subtest, task.iteration()));
    }

    private Verdict endSubtest(Finding finding, long durationNs) {
        note(finding.status() == Status.PASS ? new Finding(Status.PASS, null, null) : finding);
        Verdict verdict = verdict(subtest, finding);
        verdict.setDurationNs(durationNs);
        subtest = null;
        return verdict;
    }

    private void note(Finding finding) {
        if (worst == null || Statuses.worse(worst.status(), finding.status()) != worst.status()) {
            worst = finding;
        }
    }

    private Finding finding(TestOutcome result) {
        Status status =
                switch (result.kind()) {
                    case PASS, LENIENT_PASS -> Status.PASS;
                    case FAIL -> expectsFailure ? Status.EXPECTED_FAIL : Status.FAIL;
                    case BROKEN -> Status.FAIL;
                    case SKIP -> Status.SKIP;
                    case MISSING_ASSET -> missingAssetsFail ? Status.FAIL : Status.NOT_RUN;
                };
        return new Finding(status, result.message(), result.kind() == TestOutcome.Kind.PASS ? null : result.location());
    }

    private Verdict verdict(@Nullable String name, Finding finding) {
        Verdict verdict = Payloads.verdict(test, name, task.iteration(), finding.status());
        verdict.setRetry(task.retry());
        verdict.setMessage(finding.message());
        verdict.setLocation(finding.location());
        finding.scene().addTo(verdict);
        if (Statuses.isFailure(finding.status())) {
            verdict.setRerun(target.rerun(task.entry()));
        }
        return verdict;
    }

    private Launch launch(Command command, boolean warmup) {
        Launch launch = Payloads.launch(test, subtest, task.iteration(), command.type());
        launch.setKernel(command.kernel());
        launch.setGlobalSize(command.globalSize());
        launch.setLocalSize(command.localSize());
        launch.setSizeBytes(command.sizeBytes());
        launch.setBuildId(command.buildId());
        launch.setWarmup(warmup);
        return launch;
    }

    private void emitLaunch() {
        target.emit(requireNonNull(inFlight));
        inFlight = null;
    }

    private static void stamp(Launch launch, CommandStamps timing) {
        launch.setQueuedNs(known(timing.queuedNs()));
        launch.setSubmitNs(known(timing.submitNs()));
        launch.setStartNs(known(timing.startNs()));
        launch.setEndNs(known(timing.endNs()));
    }

    private static @Nullable Long known(long stampNs) {
        return stampNs == 0 ? null : stampNs;
    }
}
