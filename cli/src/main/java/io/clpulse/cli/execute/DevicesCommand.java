package io.clpulse.cli.execute;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.run.DeviceChoice;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.schemas.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "devices", description = "List this machine's OpenCL devices.")
public final class DevicesCommand implements Callable<Integer> {
    private static final List<String> COLUMNS = List.of(
            "index", "name", "type", "platform", "version", "driver_version", "compute_units", "memory_mib", "default");

    /** Accepted like everywhere else, for scripts that give it to every command. */
    @Mixin
    DataOptions data;

    @Mixin
    FormatOption format;

    @Override
    public Integer call() {
        List<Device> devices = WorkerPool.listDevices();
        Device chosen = DeviceChoice.byDefault(devices);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Device device : devices) {
            rows.add(List.of(
                    device.index(),
                    device.name(),
                    device.type(),
                    device.platform().name(),
                    device.version(),
                    device.driverVersion(),
                    device.limits().computeUnits(),
                    device.limits().memoryBytes() >> 20,
                    device.equals(chosen)));
        }
        format.print(new Table(COLUMNS, rows));
        return ExitStatus.OK;
    }
}
