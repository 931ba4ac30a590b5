package io.clpulse.query.questions;

import java.util.List;

/**
 * The timing series of one test in some builds of a suite, on each device.
 *
 * @param builds oldest first
 * @param series the slowest kernels first
 */
public record TestTimes(List<RunLabel> builds, List<AcrossDevices> series) {
    /** One series. */
    public record AcrossDevices(SeriesName series, String unit, List<OnDevice> devices) {}

    /** A series' medians and lasting changes on one device, oldest first. */
    public record OnDevice(String device, List<Median> points, List<Trend.Step> steps) {}

    /**
     * A series in one run.
     *
     * @param build a place in the builds, from 0
     */
    public record Median(int build, String runId, double value) {}
}
