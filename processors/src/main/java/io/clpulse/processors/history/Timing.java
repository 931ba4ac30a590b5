package io.clpulse.processors.history;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.processors.timing.Precision;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummary;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A series in the run that is being judged.
 *
 * @param value its median, in its own unit
 * @param floor a smaller value says nothing but that it was brief
 * @param reruns its value in each rerun of its test
 */
record Timing(Subject subject, double value, Sense sense, Precision precision, double floor, List<Double> reruns) {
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
        return Optional.of(new Timing(
                Subject.of(summary),
                median,
                senseOf(summary.getUnit()),
                precisionOf(summary),
                0,
                requireNonNullElse(summary.getRerunMedians(), List.<Double>of())));
    }

    static Timing durationOf(JudgedTest test) {
        return new Timing(
                test.subject().duration(),
                test.result().durationUs() * 1e3,
                Sense.SLOWER,
                Precision.WALL_CLOCK,
                Math.max(LEAST_DURATION_NS, (double) LEAST_TICKS * test.tickNs()),
                test.rerunDurationsNs().stream().map(Long::doubleValue).toList());
    }

    /** The subject whose track holds its values. */
    Subject tracked() {
        return subject.isDuration() ? subject.parent() : subject;
    }

    /** Its value in one run of its track; 0 for none. */
    double valueIn(Track track, int index) {
        return subject.isDuration() ? track.result(index).durationUs() * 1e3 : track.value(index);
    }

    /** What an alert or a finding says of it, from two times. */
    AffectedTest affected(double before, double after) {
        AffectedTest affected = subject.affected();
        affected.setBefore(asTime(before));
        affected.setAfter(asTime(after));
        return affected;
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
