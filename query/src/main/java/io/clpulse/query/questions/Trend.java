package io.clpulse.query.questions;

import java.util.List;

/**
 * One timing series over a lane's latest runs.
 *
 * @param id tells it from the lane's other series
 * @param points each run's median, oldest first
 * @param steps its lasting changes, oldest first
 */
public record Trend(
        String id, String suite, String device, SeriesName series, String unit, List<Point> points, List<Step> steps) {
    /** The series in one run. */
    public record Point(Run run, double value) {}

    /** A lasting change, with the typical values on either side. */
    public record Step(Run lastBefore, Run firstAfter, double before, double after) {
        /** As a fraction: 0.25 is a quarter more. */
        public double change() {
            return after / before - 1;
        }
    }

    public double latest() {
        return points.get(points.size() - 1).value();
    }
}
