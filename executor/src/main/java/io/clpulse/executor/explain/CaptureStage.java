package io.clpulse.executor.explain;

import io.clpulse.executor.capture.Capture;
import io.clpulse.executor.capture.CaptureFolder;
import io.clpulse.executor.rerun.Rehearsal;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs one test under capture, any number of times. Only the latest capture is on disk, and none once it is closed. */
final class CaptureStage implements AutoCloseable {
    private final Rehearsal rehearsal;
    private final ExplainSettings settings;
    private @Nullable ScratchFolder scratch;

    /** One process under capture. It was stalled if we ended it because it made no progress. */
    record Captured(Rehearsal.Cast cast, Rehearsal.Take take, Capture capture, Duration time, boolean stalled) {}

    CaptureStage(Rehearsal rehearsal, ExplainSettings settings) {
        this.rehearsal = rehearsal;
        this.settings = settings;
    }

    boolean canRunAlone() {
        return rehearsal.canRunAlone();
    }

    /** A test that may hang is ended once it stalls, which is sooner than its time-out and allows for the capture. */
    Captured run(Rehearsal.Cast cast, boolean mayHang, Instant until, BooleanSupplier cancelled) throws IOException {
        close();
        scratch = new ScratchFolder("clpulse-capture");
        CaptureFolder folder = CaptureFolder.create(scratch.path(), settings.limits());
        StallWatch watch = new StallWatch(scratch.path(), settings.timeout(), mayHang);
        Instant start = Instant.now();
        Rehearsal.Take take = rehearsal.run(
                cast,
                variables(folder),
                () -> cancelled.getAsBoolean() || Instant.now().isAfter(until) || watch.check());
        return new Captured(cast, take, folder.read(), Duration.between(start, Instant.now()), watch.hasStalled());
    }

    @Override
    public void close() {
        if (scratch != null) {
            scratch.close();
            scratch = null;
        }
    }

    private Map<String, String> variables(CaptureFolder folder) {
        Map<String, String> before = rehearsal.environment();
        Map<String, String> changed = new HashMap<>(before);
        folder.addTo(changed);
        before.keySet().forEach(name -> changed.putIfAbsent(name, ""));
        changed.entrySet().removeAll(before.entrySet());
        return changed;
    }
}
