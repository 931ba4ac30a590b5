package io.clpulse.executor.run;

import io.clpulse.executor.host.Host;
import io.clpulse.executor.opencl.Device;
import io.clpulse.ingest.harness.DeviceName;
import io.clpulse.schemas.avro.RunInfo;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a run records of its device and machine. */
public final class DeviceFacts {
    private DeviceFacts() {}

    public static RunInfo of(Device device) {
        DeviceName name = DeviceName.split(device.name());
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("device_index", String.valueOf(device.index()));
        properties.putAll(device.properties());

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
