package io.clpulse.executor.replay;

import io.clpulse.executor.capture.CapturedBuild;
import io.clpulse.executor.capture.CapturedCall;
import io.clpulse.executor.capture.CapturedDevice;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedProgram;
import io.clpulse.executor.capture.CapturedStep;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.replay.ReplayResult.Finished;
import io.clpulse.executor.replay.ReplayResult.Impossible;
import io.clpulse.executor.run.DeviceChoice;
import io.clpulse.executor.worker.Death;
import io.clpulse.executor.worker.Worker;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Replays steps on one driver, in a worker that it replaces when that dies. Only {@link #kill} is for any thread. */
public final class Replayer implements AutoCloseable {
    private static final Duration BUILD_LIMIT = Duration.ofMinutes(2);
    private static final long MAX_MEMORY_BYTES = 1L << 30;

    private final ReplayTarget target;
    private final boolean isReference;
    private final ReplayFiles files;
    private final Map<CapturedProgram, ReplayResult> unbuildable = new HashMap<>();
    private final Map<CapturedProgram, ReplayResult> built = new HashMap<>();
    private volatile Worker worker;
    private List<Device> devices = List.of();
    private boolean fresh = true;

    /** Starts its worker, and does not wait for it. */
    public Replayer(ReplayTarget target, boolean isReference, ReplayFiles files) {
        this.target = target;
        this.isReference = isReference;
        this.files = files;
        this.worker = Worker.launch(target.variables());
    }

    /** The device that the target names, or else the default. An exception says why there is none. */
    public Device chosen() {
        if (devices.isEmpty()) {
            devices = living().devices();
        }
        return DeviceChoice.of(Stream.ofNullable(target.device()).toList(), devices)
                .get(0);
    }

    /** Where this step is replayed. Empty if the driver under test lacks the device that was captured. */
    public Optional<Device> deviceFor(CapturedStep step) {
        Device chosen = chosen();
        CapturedDevice captured = step.device();
        if (captured == null || (isReference && target.device() != null)) {
            return Optional.of(chosen);
        }
        return Stream.concat(Stream.of(chosen), devices.stream())
                .filter(device -> device.name().equals(captured.name())
                        && device.platform().name().equals(captured.platform()))
                .findFirst()
                .or(() -> isReference ? Optional.of(chosen) : Optional.empty());
    }

    /** A build or call that the step needs first is made under a limit of its own, and is not taken for the step. */
    public ReplayResult replay(CapturedStep step, Regimen regimen, Duration limit) {
        if (step instanceof CapturedBuild build) {
            boolean compileOnly = build.call().equals("clCompileProgram");
            return ask(step, new ReplayErrand.Build(build.program(), compileOnly), limit);
        }
        if (step instanceof CapturedCall call) {
            ReplayErrand.Task task = new ReplayErrand.Call(call.request());
            if (call.request() instanceof CapturedCall.NewKernel kernel) {
                return afterBuild(step, kernel.program(), task, limit);
            }
            return call.request() instanceof CapturedCall.SetArgument set
                    ? afterBuild(step, set.program(), task, limit)
                    : ask(step, task, limit);
        }
        CapturedLaunch launch = (CapturedLaunch) step;
        if (launch.omitted() != null || launch.program() == null) {
            return new Impossible("it was not captured");
        }
        if (launch.memory().stream().anyMatch(memory -> memory.size() > MAX_MEMORY_BYTES)) {
            return new Impossible("it has a memory object of more than 1 GiB");
        }
        return afterBuild(step, launch.program(), new ReplayErrand.Launch(launch, regimen), limit);
    }

    /** Asks for the names and types of a launch's parameters, which takes a build with another option. */
    public ReplayResult declarations(CapturedLaunch launch, CapturedProgram program) {
        CapturedProgram telling = new CapturedProgram(
                program.form(),
                program.code(),
                program.options() + " -cl-kernel-arg-info",
                program.headers(),
                program.inputs(),
                program.constants(),
                null);
        int count = launch.parameters().size();
        return ask(launch, new ReplayErrand.Declarations(telling, launch.kernel(), count), BUILD_LIMIT);
    }

    /** Whether its worker has replayed nothing. */
    public boolean isFresh() {
        return fresh;
    }

    /** Has the next step run in a process that has run no other. It does not wait. */
    public void refresh() {
        if (!fresh) {
            replace();
        }
    }

    /** Ends the step in progress, which then seems to have crashed. */
    public void kill() {
        worker.kill();
    }

    @Override
    public void close() {
        if (fresh) {
            worker.kill();
        }
        worker.close();
    }

    private ReplayResult afterBuild(
            CapturedStep step, CapturedProgram program, ReplayErrand.Task task, Duration limit) {
        ReplayResult build = unbuildable.getOrDefault(program, built.get(program));
        if (build == null) {
            build = ask(step, new ReplayErrand.Build(program, false), BUILD_LIMIT);
            boolean lasting = build instanceof ReplayResult.Refused || build instanceof Impossible;
            (lasting ? unbuildable : built).put(program, build);
        }
        if (build instanceof Finished) {
            return ask(step, task, limit);
        }
        return build instanceof Impossible ? build : new Impossible("its program is not built: " + build.describe());
    }

    private ReplayResult ask(CapturedStep step, ReplayErrand.Task task, Duration limit) {
        Optional<Device> device = deviceFor(step);
        if (device.isEmpty()) {
            return new Impossible("the device that was captured is not found");
        }
        Worker asked = living();
        asked.devices();
        fresh = false;
        Optional<ReplayResult> result =
                asked.ask(device.get().index(), new ReplayErrand(files, task), ReplayResult.class, limit);
        if (result.isPresent()) {
            asked.takeOutput();
            return result.get();
        }
        Death death = asked.death();
        replace();
        return switch (death.kind()) {
            case TIMED_OUT -> new ReplayResult.Stalled(limit);
            case TOLD_TO_STOP -> new Impossible("its worker was told to stop");
            case CRASHED ->
                death.cause().equals("SIGKILL")
                        ? new Impossible("its worker was killed, perhaps for lack of memory")
                        : new ReplayResult.Crashed(death.cause(), death.output());
        };
    }

    private Worker living() {
        if (!worker.isAlive()) {
            replace();
        }
        return worker;
    }

    private void replace() {
        Worker old = worker;
        worker = Worker.launch(target.variables());
        fresh = true;
        built.clear();
        old.kill();
        old.close();
    }
}
