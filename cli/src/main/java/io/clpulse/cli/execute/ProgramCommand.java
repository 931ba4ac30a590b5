package io.clpulse.cli.execute;

import io.clpulse.cli.explain.Explaining;
import io.clpulse.cli.options.DeviceLabelOptions;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.session.PublishOptions;
import io.clpulse.cli.session.RecordOption;
import io.clpulse.cli.session.RunSession;
import io.clpulse.cli.session.SessionRun;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.executor.run.DeviceChoice;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.executor.wrap.ChosenDevice;
import io.clpulse.executor.wrap.DeviceWatch;
import io.clpulse.executor.wrap.ExecSettings;
import io.clpulse.executor.wrap.Program;
import io.clpulse.executor.wrap.Wrapper;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code exec} and {@code explain} share: their options, and the run that those describe. */
abstract class ProgramCommand implements Callable<Integer> {
    @Parameters(paramLabel = "COMMAND", arity = "1..*", description = "The program and its arguments, after --.")
    List<String> command;

    @Option(names = "--repeat", paramLabel = "N", description = "Run the program N times. Default: 1.")
    int repeat = 1;

    @Mixin
    RerunOptions rerunning;

    @Mixin
    ProcessOptions watching;

    @Option(
            names = "--results",
            paramLabel = "FILE",
            description = "A report that the program writes, in any format that ingest reads, with its verdicts.")
    @Nullable
    Path results;

    @Option(
            names = "--use-device",
            paramLabel = "DEVICE",
            description = "Make the program use this device: an index, or a part of a name. --device is only a label.")
    @Nullable
    String deviceChoice;

    @Option(names = "--quiet", description = "Hide the program's output. The run still keeps it.")
    boolean quiet;

    @Mixin
    DeviceLabelOptions labels;

    @Mixin
    PublishOptions publish;

    @Mixin
    RecordOption record;

    Program program() {
        return results == null ? Program.of(command) : Program.of(command).withResults(results);
    }

    /** Returns the exit status. The idle limit is as in {@link ExecSettings}. */
    int run(Program given, @Nullable Duration idleLimit, Explaining explaining) {
        int status = runToItsEnd(given, idleLimit, explaining);
        explaining.print(publish.isForPeople());
        return status;
    }

    private int runToItsEnd(Program given, @Nullable Duration idleLimit, Explaining explaining) {
        if (repeat < 1) {
            throw new InputException("--repeat takes 1 or more, not " + repeat + ".");
        }
        int retries = rerunning.retries();
        Duration budget = rerunning.budget();
        Duration timeout = watching.timeout();
        ChosenDevice device = chooseDevice();
        Program program = device == null ? given : given.on(device);
        try (RunSession session = publish.openForTests(record)) {
            if (!quiet) {
                session.hideProgress();
            }

            SessionRun run = session.start(
                    labels.labels(),
                    RunInfos.merge(device == null ? new RunInfo() : device.facts(), program.defaults()));
            RerunPolicy reruns =
                    new RerunPolicy(session.advisorOf(run), budget, explaining.inquestOf(session, run, program.name()));
            ExecSettings settings = new ExecSettings(
                    repeat, retries, timeout, !watching.untraced, session.expectations(), reruns, idleLimit);
            try {
                DeviceWatch watch = device == null ? null : device.watch(run, false);
                Ending ending =
                        Wrapper.run(program, settings, watch == null ? run : watch, echo(), session::isCancelled);
                if (watch != null) {
                    watch.finish();
                }
                run.finish(ending);
            } catch (InputException | EnvironmentException e) {
                int broken = ExitStatus.report(e);
                session.conclude();
                return run.hasFailed() ? ExitStatus.NOT_PASSED : broken;
            }
            return session.conclude();
        }
    }

    private @Nullable ChosenDevice chooseDevice() {
        String label = labels.labels().getDevice();
        if (label != null && label.matches("\\d+")) {
            Terminal.warn(
                    "--device %1$s is only a label, and chooses no device. To choose one, write --use-device %1$s."
                            .formatted(label));
        }
        if (deviceChoice == null) {
            return null;
        }
        List<Device> chosen = DeviceChoice.of(List.of(deviceChoice), WorkerPool.listDevices());
        if (chosen.size() > 1) {
            throw new InputException(
                    "--use-device takes one device, and '%s' means %d. 'clpulse suite --device' takes several."
                            .formatted(deviceChoice, chosen.size()));
        }
        return new ChosenDevice(chosen.get(0));
    }

    /** JSON and CSV have standard output to themselves. */
    private OutputStream echo() {
        if (quiet) {
            return OutputStream.nullOutputStream();
        }
        return publish.isForPeople() ? System.out : System.err;
    }
}
