package io.clpulse.executor.run;

import io.clpulse.executor.opencl.Device;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Descriptions of devices, for tests that need no driver. */
public final class Devices {
    private Devices() {}

    /** It has OpenCL 3.0 with OpenCL C 1.2, doubles and no images. */
    public static Device named(int index, String name, String type) {
        return new Device(
                index,
                name,
                new Device.Platform(type + " platform", "OpenCL 3.0", Set.of("cl_khr_icd")),
                "vendor",
                type,
                "OpenCL 3.0",
                "OpenCL C 1.2",
                "1.0",
                Set.of("cl_khr_fp64"),
                Set.of("__opencl_c_fp64"),
                false,
                true,
                new Device.Limits(1, 64, List.of(64L, 64L, 64L), 1 << 30, 1 << 28, 1),
                new Device.Place(index, 0, 0),
                Map.of("device_type", type));
    }
}
