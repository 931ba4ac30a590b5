package io.clpulse.processors.history;

import static io.clpulse.schemas.avro.AlertKind.DEVICE_SLOWDOWN;
import static io.clpulse.schemas.avro.AlertKind.SLOWDOWN;
import static java.util.stream.Collectors.toMap;

import io.clpulse.schemas.avro.AffectedTest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A series has recovered once its latest values are all nearer to where it was than to where it went. */
final class TimingRecovery {
    private static final int RUNS = 5;

    private final AlertBook alerts;
    private final TimingTable table;
    private final Map<Subject, Timing> timings;

    TimingRecovery(AlertBook alerts, TimingTable table, List<Timing> timings) {
        this.alerts = alerts;
        this.table = table;
        this.timings = timings.stream().collect(toMap(Timing::subject, Function.identity(), (first, second) -> first));
    }

    /** A device's alert is over with most of its series, as it began. */
    void mark() {
        alerts.open(SLOWDOWN).forEach(this::mark);
        for (Incident incident : alerts.open(DEVICE_SLOWDOWN)) {
            mark(incident);
            if (2 * incident.standing().size() < incident.tests().size()) {
                incident.resolve();
            }
        }
    }

    private void mark(Incident incident) {
        incident.tests().stream().filter(this::isBack).map(Subject::of).toList().forEach(incident::recover);
    }

    private boolean isBack(AffectedTest series) {
        Timing timing = timings.get(Subject.of(series));
        Double before = series.getBefore();
        Double after = series.getAfter();
        if (timing == null || before == null || after == null) {
            return false;
        }
        double between = Math.sqrt(timing.asTime(before) * timing.asTime(after));
        double[] times =
                Arrays.stream(table.times(timing)).filter(Double::isFinite).toArray();
        return times.length >= RUNS
                && Arrays.stream(times, times.length - RUNS, times.length).allMatch(time -> time < between);
    }
}
