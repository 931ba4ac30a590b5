package io.clpulse.executor.trace;

import io.clpulse.executor.opencl.DeviceProperty;
import io.clpulse.ingest.harness.DeviceName;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.jocl.CL;

/** The devices on which a run's programs made queues. The first is the run's. */
final class UsedDevices {
    private static final int MAX_NAMES = 16;

    private final Set<String> names = new LinkedHashSet<>();
    private final Set<String> ofProcess = new LinkedHashSet<>();
    private RunInfo first = new RunInfo();

    /** What the layer has to ask the driver. */
    static int[] queries() {
        return IntStream.concat(
                        IntStream.of(CL.CL_DEVICE_NAME, CL.CL_DRIVER_VERSION, CL.CL_PLATFORM_NAME),
                        Arrays.stream(DeviceProperty.values()).mapToInt(DeviceProperty::query))
                .toArray();
    }

    void startProcess() {
        ofProcess.clear();
    }

    Set<String> ofProcess() {
        return Set.copyOf(ofProcess);
    }

    void add(TraceRecord.Device device, RunSink sink) {
        DeviceName name = DeviceName.split(text(device, CL.CL_DEVICE_NAME));
        if (!name.device().isEmpty()) {
            ofProcess.add(name.device());
        }
        if (name.device().isEmpty() || names.size() == MAX_NAMES || !names.add(name.device()) || names.size() > 1) {
            return;
        }
        String version = text(device, CL.CL_DRIVER_VERSION);
        first.setDevice(name.device());
        first.setDriverVersion(name.driverVersion() == null ? version : version + " (" + name.driverVersion() + ")");
        first.setPlatform(text(device, CL.CL_PLATFORM_NAME));
        first.setProperties(DeviceProperty.read(device::answer));
        sink.describe(first);
    }

    void addAll(UsedDevices others) {
        if (names.isEmpty()) {
            first = others.first;
        }
        names.addAll(others.names);
    }

    /** Says it again, because the driver's own word outranks what the program printed since. */
    void report(RunSink sink) {
        sink.describe(first);
        if (names.size() > 1) {
            sink.emit(Payloads.notice(
                    Severity.WARNING, "the run is filed under the first of its devices: " + String.join(", ", names)));
        }
    }

    private static String text(TraceRecord.Device device, int query) {
        return device.answer(query).map(DeviceProperty::text).orElse("");
    }
}
