package io.clpulse.executor.trace;

import io.clpulse.ingest.harness.DeviceName;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import java.util.LinkedHashSet;
import java.util.Set;

/** The devices on which a run's programs made queues. The first is the run's. */
final class UsedDevices {
    private static final int MAX_NAMES = 16;

    private final RunSink sink;
    private final Set<String> names = new LinkedHashSet<>();
    private final RunInfo first = new RunInfo();

    UsedDevices(RunSink sink) {
        this.sink = sink;
    }

    void add(TraceRecord.Device device) {
        DeviceName name = DeviceName.split(device.name());
        if (name.device().isEmpty() || names.size() == MAX_NAMES || !names.add(name.device()) || names.size() > 1) {
            return;
        }
        String version = device.driverVersion().strip();
        first.setDevice(name.device());
        first.setDriverVersion(name.driverVersion() == null ? version : version + " (" + name.driverVersion() + ")");
        first.setPlatform(device.platform().strip());
        sink.describe(first);
    }

    /** Says it again, because the driver's own word outranks what the program printed since. */
    void report() {
        sink.describe(first);
        if (names.size() > 1) {
            sink.emit(Payloads.notice(
                    Severity.WARNING, "the run is filed under the first of its devices: " + String.join(", ", names)));
        }
    }
}
