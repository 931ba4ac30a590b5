package io.clpulse.cli.progress;

import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunUpdated;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** How far a command's runs have got, taken together. */
final class ProgressCount {
    private final LongSupplier nanoTime;
    private final Map<String, Long> plannedByRun = new HashMap<>();
    private long beganNs;
    private long done;
    private long failed;
    private String current = "";

    ProgressCount(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    void add(Event event) {
        Object payload = event.getPayload();
        if (payload instanceof Verdict verdict && verdict.getSubtest() == null) {
            done++;
            failed += Statuses.isUnexpectedFailure(verdict.getStatus()) ? 1 : 0;
        } else if (payload instanceof TestStarted started) {
            current = started.getTest();
        } else if (payload instanceof RunStarted started) {
            beganNs = hasBegun() ? beganNs : nanoTime.getAsLong();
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
        long planned = plannedByRun.values().stream().mapToLong(Long::longValue).sum();
        long elapsedNs = nanoTime.getAsLong() - beganNs;
        String line = "%d%s tests, %d failed, %s"
                .formatted(done, planned >= Math.max(done, 1) ? "/" + planned : "", failed, clock(elapsedNs));
        if (done > 0 && planned > done) {
            line += ", ETA " + clock((long) ((double) elapsedNs / done * (planned - done)));
        }
        return current.isEmpty() ? line : line + ", " + current;
    }

    private void plan(String runId, RunInfo info) {
        Long planned = info.getPlannedTests();
        plannedByRun.put(runId, planned == null ? 0 : planned);
    }

    private static String clock(long nanoseconds) {
        Duration time = Duration.ofNanos(nanoseconds);
        return time.toHours() > 0
                ? "%d:%02d:%02d".formatted(time.toHours(), time.toMinutesPart(), time.toSecondsPart())
                : "%d:%02d".formatted(time.toMinutes(), time.toSecondsPart());
    }
}
