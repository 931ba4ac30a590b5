package io.clpulse.processors.history;

import io.clpulse.processors.timing.Precision;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummary;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A series in the run that is being judged.
 *
 * @param value its median, in its own unit
 * @param floor a smaller value says nothing but that it was brief
 */
record Timing(Subject subject, double value, Sense sense, Precision precision, double floor) {
    /** Below this, a test's duration is mostly the scheduler's. */
    private static final double LEAST_DURATION_NS = 20e6;

    private static final int LEAST_TICKS = 20;
    private static final Pattern RATE_UNIT = Pattern.compile("(?i).*(/s|/sec|_per_second|ops)");

    /** What more of it means. */
    enum Sense {
        SLOWER,
        FASTER,
        UNKNOWN
    }

    /** Empty for a series without a positive median, which has no logarithm. */
    static Optional<Timing> of(TimingSummary summary) {
        Double median = summary.getMedian();
        if (median == null || !Double.isFinite(median) || median <= 0) {
            return Optional.empty();
        }
        return Optional.of(
                new Timing(Subject.of(summary), median, senseOf(summary.getUnit()), precisionOf(summary), 0));
    }

    static Timing durationOf(TestResult test) {
        return new Timing(
                test.subject().duration(),
                test.result().durationUs() * 1e3,
                Sense.SLOWER,
                Precision.WALL_CLOCK,
                Math.max(LEAST_DURATION_NS, (double) LEAST_TICKS * test.tickNs()));
    }

    /** A value as the detector takes it, where more is slower. It is its own inverse. */
    double asTime(double any) {
        return sense == Sense.FASTER ? 1 / any : Math.max(any, floor);
    }

    private static Sense senseOf(String unit) {
        if (unit.equals(Payloads.NANOSECONDS)) {
            return Sense.SLOWER;
        }
        return RATE_UNIT.matcher(unit).matches() ? Sense.FASTER : Sense.UNKNOWN;
    }

    private static Precision precisionOf(TimingSummary summary) {
        if (summary.getSource() == TimingSource.LAUNCH) {
            return Precision.DEVICE;
        }
        return summary.getName().equals("build_time") ? Precision.WALL_CLOCK : Precision.MEASUREMENT;
    }
}
