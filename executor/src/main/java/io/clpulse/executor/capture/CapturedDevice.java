package io.clpulse.executor.capture;

import java.io.Serializable;

/** A device in the driver's own words. The version is as in "OpenCL 3.0 CUDA". */
public record CapturedDevice(String name, String platform, String driverVersion, String version)
        implements Serializable {}
