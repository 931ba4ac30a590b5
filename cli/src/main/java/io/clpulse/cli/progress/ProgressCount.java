package io.clpulse.cli.progress;

import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunUpdated;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** How far a command's runs have got, taken together. */
final class ProgressCount {
    private final LongSupplier nanoTime;
    private final Map<String, Long> plannedByRun = new HashMap<>();
    private final List<EntryProgress> devices = new ArrayList<>();
    private long beganNs;
    private double fractionAtStart;
    private long done;
    private long failed;
    private String current = "";
    private boolean planGrows;
    private @Nullable DoubleSupplier fractionRead;

    ProgressCount(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    void measureBy(DoubleSupplier fractionRead) {
        this.fractionRead = fractionRead;
    }

    void follow(EntryProgress device) {
        devices.add(device);
        measureBy(() -> devices.stream()
                .filter(one -> one.plannedCount() > 0)
                .mapToDouble(EntryProgress::fraction)
                .min()
                .orElse(0));
    }

    void add(Event event) {
        Object payload = event.getPayload();
        if (payload instanceof Verdict verdict && verdict.getSubtest() == null) {
            done++;
            failed += Statuses.isUnexpectedFailure(verdict.getStatus()) ? 1 : 0;
        } else if (payload instanceof TestStarted started) {
            current = started.getTest();
        } else if (payload instanceof RunStarted started) {
            if (!hasBegun()) {
                beganNs = nanoTime.getAsLong();
                fractionAtStart = fractionRead == null ? 0 : fractionRead.getAsDouble();
            }
            plan(event.getRunId(), started.getInfo());
        } else if (payload instanceof RunUpdated updated) {
            plan(event.getRunId(), updated.getInfo());
        }
    }

    boolean hasBegun() {
        return !plannedByRun.isEmpty();
    }

    long done() {
        return done;
    }

    /** As in: 12/200 tests, 1 failed, 0:03, ETA 0:47, calls. */
    String line() {
        long planned = fractionRead != null || planGrows
                ? 0
                : plannedByRun.values().stream().mapToLong(Long::longValue).sum();
        long elapsedNs = nanoTime.getAsLong() - beganNs;
        String line = "%d%s tests, %d failed, %s"
                .formatted(done, planned >= Math.max(done, 1) ? "/" + planned : "", failed, clock(elapsedNs));
        if (!devices.isEmpty()) {
            line = "%d/%d entries, %s"
                    .formatted(
                            devices.stream()
                                    .mapToLong(EntryProgress::finishedCount)
                                    .sum(),
                            devices.stream()
                                    .mapToLong(EntryProgress::plannedCount)
                                    .sum(),
                            line);
        }
        double reached = fractionRead == null ? (double) done / planned : fractionRead.getAsDouble();
        if (reached > fractionAtStart && reached < 1) {
            double secondsLeft = elapsedNs / 1e9 / (reached - fractionAtStart) * (1 - reached);
            line += ", ETA " + clock((long) (Math.max(1, Math.rint(secondsLeft)) * 1e9));
        }
        return current.isEmpty() ? line : line + ", " + current;
    }

    /** A plan that is raised once it has been met, as at each round of --gtest_repeat, says nothing of the end. */
    private void plan(String runId, RunInfo info) {
        long planned = Objects.requireNonNullElse(info.getPlannedTests(), 0L);
        long before = plannedByRun.getOrDefault(runId, 0L);
        planGrows |= before > 0 && planned > before && done >= before;
        plannedByRun.put(runId, planned);
    }

    private static String clock(long nanoseconds) {
        Duration time = Duration.ofNanos(nanoseconds);
        return time.toHours() > 0
                ? "%d:%02d:%02d".formatted(time.toHours(), time.toMinutesPart(), time.toSecondsPart())
                : "%d:%02d".formatted(time.toMinutes(), time.toSecondsPart());
    }
}
