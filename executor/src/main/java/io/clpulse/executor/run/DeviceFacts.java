package io.clpulse.executor.run;

import io.clpulse.executor.host.Host;
import io.clpulse.executor.opencl.Device;
import io.clpulse.ingest.harness.DeviceName;
import io.clpulse.schemas.avro.RunInfo;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeSet;

/** What a run records of its device and machine. */
public final class DeviceFacts {
    private DeviceFacts() {}

    public static RunInfo of(Device device) {
        DeviceName name = DeviceName.split(device.name());
        Device.Limits limits = device.limits();
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("device_index", String.valueOf(device.index()));
        properties.put("device_type", device.type());
        properties.put("device_vendor", device.vendor());
        properties.put("device_version", device.version());
        properties.put("opencl_c_version", device.languageVersion());
        properties.put("platform_version", device.platform().version());
        properties.put("compute_units", String.valueOf(limits.computeUnits()));
        properties.put("max_work_group_size", String.valueOf(limits.workGroupSize()));
        properties.put("global_memory_bytes", String.valueOf(limits.memoryBytes()));
        properties.put("timer_resolution_ns", String.valueOf(limits.timerResolutionNs()));
        properties.put("extensions", String.join(" ", new TreeSet<>(device.extensions())));

        RunInfo facts = new RunInfo();
        facts.setHost(Host.name());
        facts.setDevice(name.device());
        facts.setPlatform(device.platform().name());
        facts.setDriverVersion(
                device.driverVersion() + (name.driverVersion() == null ? "" : " (" + name.driverVersion() + ")"));
        facts.setProperties(properties);
        return facts;
    }
}
