package io.clpulse.cli.suite;

import io.clpulse.executor.host.Host;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.run.DeviceChoice;
import io.clpulse.executor.run.DeviceFacts;
import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.Plan;
import io.clpulse.executor.source.ProgramEntry;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.EnvironmentException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The devices of a suite's runs. With none there is still one run, since commands may need no device that we can see.
 *
 * @param steered programs are told which to use; where there is no choice, they are left alone
 */
public record SuiteDevices(List<Device> chosen, boolean steered) {
    private static final SuiteDevices NONE = new SuiteDevices(List.of(), false);

    /** Workers are kept only if the plan has tests for them. */
    public static SuiteDevices choose(Plan plan, List<String> choices, WorkerPool workers, int jobs) {
        long programs =
                plan.entries().stream().filter(ProgramEntry.class::isInstance).count();
        if (programs > 0) {
            workers.prestart((int) Math.min(jobs, programs));
            return among(workers.devices(), choices);
        }
        try {
            return among(WorkerPool.listDevices(), choices);
        } catch (EnvironmentException e) {
            if (dependsOnDevice(plan, choices)) {
                throw e;
            }
            return NONE;
        }
    }

    public static SuiteDevices forListing(Plan plan, List<String> choices) {
        return dependsOnDevice(plan, choices) ? among(WorkerPool.listDevices(), choices) : NONE;
    }

    /** The number of runs. */
    public int count() {
        return Math.max(1, chosen.size());
    }

    public @Nullable Device at(int index) {
        return chosen.isEmpty() ? null : chosen.get(index);
    }

    /** New records, one for each run. */
    public List<RunInfo> facts() {
        RunInfo machine = new RunInfo();
        machine.setHost(Host.name());
        return chosen.isEmpty()
                ? List.of(machine)
                : chosen.stream().map(DeviceFacts::of).toList();
    }

    private static SuiteDevices among(List<Device> present, List<String> choices) {
        return new SuiteDevices(DeviceChoice.of(choices, present), !choices.isEmpty() || present.size() > 1);
    }

    private static boolean dependsOnDevice(Plan plan, List<String> choices) {
        return !choices.isEmpty()
                || plan.entries().stream()
                        .anyMatch(entry -> entry instanceof CommandEntry command && command.deviceType() != null);
    }
}
