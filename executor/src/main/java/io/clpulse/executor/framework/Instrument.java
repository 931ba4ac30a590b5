package io.clpulse.executor.framework;

/** Measurements that can be asked for. Every command is recorded with its four stamps regardless. */
public enum Instrument {
    /** The host's time for each pass. */
    WALL_CLOCK,
    /** The device's time in the kernels of each pass. */
    OPENCL_TIMER,
    /** The three gaps between each command's stamps. */
    OPENCL_TIMESTAMPS,
    /** The buffers and images of each subtest. */
    OPENCL_MEMORY,
    /** The time to build a test's program. */
    BUILD_TIME
}
