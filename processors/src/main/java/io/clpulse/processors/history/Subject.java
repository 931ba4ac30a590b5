package io.clpulse.processors.history;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummary;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** What has a history and what an alert lists: a test, a subtest or a timing series. */
public record Subject(
        @Nullable String test,
        @Nullable String subtest,
        @Nullable String series) {
    /** Stands for all that a run does outside its tests. */
    static final Subject OUTSIDE_TESTS = new Subject(null, null, null);

    static final Comparator<Subject> ORDER = comparing(Subject::test, nullsFirst(Comparator.<String>naturalOrder()))
            .thenComparing(Subject::subtest, nullsFirst(naturalOrder()))
            .thenComparing(Subject::series, nullsFirst(naturalOrder()));

    private static final String DURATION = "test duration";

    /** Reads only the fields that name the series. */
    public static Subject of(TimingSummary timing) {
        StringBuilder series = new StringBuilder(timing.getName());
        if (timing.getSource() == TimingSource.MEASUREMENT) {
            series.append(" [").append(timing.getUnit()).append(']');
        }
        if (timing.getGlobalSize() != null) {
            series.append(" global ").append(timing.getGlobalSize());
        }
        if (timing.getLocalSize() != null) {
            series.append(" local ").append(timing.getLocalSize());
        }
        if (timing.getSizeBytes() != null) {
            series.append(' ').append(timing.getSizeBytes()).append(" bytes");
        }
        return new Subject(timing.getTest(), null, series.toString());
    }

    static Subject of(AffectedTest affected) {
        return new Subject(affected.getTest(), affected.getSubtest(), affected.getSeries());
    }

    Subject parent() {
        return new Subject(test, null, null);
    }

    /** The series of this test's wall-clock time, which is kept with its results. */
    public Subject duration() {
        return new Subject(test, null, DURATION);
    }

    boolean isDuration() {
        return DURATION.equals(series);
    }

    AffectedTest affected() {
        return new AffectedTest(test, subtest, series, null, null, false);
    }

    String label() {
        return requireNonNullElse(test, "(outside tests)")
                + (subtest == null ? "" : " / " + subtest)
                + (series == null ? "" : ": " + series);
    }
}
