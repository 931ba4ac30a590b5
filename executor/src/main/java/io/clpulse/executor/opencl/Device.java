package io.clpulse.executor.opencl;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a driver says about one of its devices. Plain data: using it loads no native code.
 *
 * @param index its place among the devices of all platforms, from 0
 * @param type gpu, cpu, accelerator or custom
 * @param version as in "OpenCL 3.0 CUDA"
 * @param languageVersion as in "OpenCL C 1.2"
 * @param features the optional features of OpenCL C 3.0 that it has
 * @param properties each {@link DeviceProperty} that the driver knows
 */
public record Device(
        int index,
        String name,
        Platform platform,
        String vendor,
        String type,
        String version,
        String languageVersion,
        String driverVersion,
        Set<String> extensions,
        Set<String> features,
        boolean hasImages,
        boolean hasLongs,
        Limits limits,
        Place place,
        Map<String, String> properties)
        implements Serializable {

    /**
     * The indexes by which other programs find it, each from 0.
     *
     * @param platform counts the platforms that have no device too
     * @param amongType counts the platform's devices of its type
     */
    public record Place(int platform, int onPlatform, int amongType) implements Serializable {}

    /** The driver that a device belongs to. */
    public record Platform(String name, String version, Set<String> extensions) implements Serializable {}

    /** A device's sizes and speeds. */
    public record Limits(
            long computeUnits,
            long workGroupSize,
            List<Long> workItemSizes,
            long memoryBytes,
            long allocationBytes,
            long timerResolutionNs)
            implements Serializable {}

    public boolean isGpu() {
        return type.equals("gpu");
    }
}
