package io.clpulse.executor.capture;

/** Where a capture stops. It also takes at most half of the disk's free space. */
public record CaptureLimits(long bytes, long launches) {
    public static final CaptureLimits DEFAULT = new CaptureLimits(2L << 30, 20_000);
}
