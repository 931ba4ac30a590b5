package io.clpulse.executor.diagnosis;

import io.clpulse.executor.replay.ReplayFiles;
import io.clpulse.executor.replay.ReplayTarget;
import io.clpulse.executor.replay.Replayer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Finds the step behind a failure by replaying its capture. One thread uses it, for any number of failures. */
public final class Diagnoser implements AutoCloseable {
    private static final long WATCH_INTERVAL_MS = 100;

    private final ReplayFiles files = ReplayFiles.create();
    private final Replayer tested;
    private final @Nullable Replayer reference;

    /**
     * Starts the workers and does not wait for them, so make it before the capture. The reference's variables are added
     * to those of the driver under test, and neither holds those of the capture.
     */
    public Diagnoser(ReplayTarget tested, @Nullable ReplayTarget reference) {
        this.tested = new Replayer(tested, false, files);
        this.reference = reference == null ? null : new Replayer(over(tested, reference), true, files);
    }

    /** Throws an InputException or EnvironmentException if the reference names no device. */
    public void checkReference() {
        if (reference != null) {
            reference.chosen();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The watch ends with its executor.
    public Diagnosis diagnose(Inquiry inquiry) {
        Docket docket = new Docket(inquiry, tested, reference, files);
        ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor();
        try {
            watch.scheduleWithFixedDelay(
                    () -> endStepsIfOver(docket), WATCH_INTERVAL_MS, WATCH_INTERVAL_MS, TimeUnit.MILLISECONDS);
            return new Examination(docket).run();
        } finally {
            watch.shutdownNow();
            files.clear();
        }
    }

    @Override
    public void close() {
        tested.close();
        if (reference != null) {
            reference.close();
        }
        files.delete();
    }

    private static void endStepsIfOver(Docket docket) {
        if (docket.isOver()) {
            docket.tested().kill();
            docket.reference().ifPresent(Replayer::kill);
        }
    }

    private static ReplayTarget over(ReplayTarget tested, ReplayTarget reference) {
        Map<String, String> variables = new HashMap<>(tested.variables());
        variables.putAll(reference.variables());
        return new ReplayTarget(reference.device(), variables);
    }
}
