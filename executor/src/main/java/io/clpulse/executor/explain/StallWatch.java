package io.clpulse.executor.explain;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.executor.capture.Capture;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Tells from a capture's folder that its process has stopped making progress. */
final class StallWatch {
    private static final long LOOK_NS = Duration.ofMillis(200).toNanos();

    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(20);

    /** A test may take this many of its time-outs under capture. */
    private static final int SLOWDOWN = 10;

    private final Path folder;
    private final @Nullable Duration patience;
    private final @Nullable Duration timeout;
    private final long startNs = System.nanoTime();
    private long lookedNs = startNs;
    private long grewNs = startNs;
    private long bytes;
    private boolean examined;
    private boolean stalled;

    /** The time-out is the user's. A test that has timed out is ended sooner if it is stuck in the driver. */
    StallWatch(Path folder, @Nullable Duration timeout, boolean hasTimedOut) {
        this.folder = folder;
        this.timeout = timeout == null && hasTimedOut ? ExplainSettings.IDLE_LIMIT : timeout;
        this.patience = hasTimedOut
                ? ObjectUtils.max(
                        LEAST_PATIENCE,
                        requireNonNullElse(timeout, Duration.ZERO).dividedBy(4))
                : null;
    }

    boolean hasStalled() {
        return stalled;
    }

    /** Cheap enough to ask all the time. */
    boolean check() {
        long nowNs = System.nanoTime();
        if (stalled || nowNs - lookedNs < LOOK_NS) {
            return stalled;
        }
        lookedNs = nowNs;
        File[] files = folder.toFile().listFiles();
        long size =
                files == null ? 0 : Arrays.stream(files).mapToLong(File::length).sum();
        if (size != bytes) {
            bytes = size;
            grewNs = nowNs;
            examined = false;
        }
        Duration still = Duration.ofNanos(nowNs - grewNs);
        Duration whole = Duration.ofNanos(nowNs - startNs);
        if (timeout != null
                && (still.compareTo(timeout) > 0 || whole.dividedBy(SLOWDOWN).compareTo(timeout) > 0)) {
            stalled = true;
        } else if (patience != null && !examined && still.compareTo(patience) > 0) {
            examined = true;
            stalled = isInDriver();
        }
        return stalled;
    }

    private boolean isInDriver() {
        try {
            return Capture.read(folder).steps().stream()
                    .anyMatch(step -> step.ending().inProgress());
        } catch (IOException unreadable) {
            return false;
        }
    }
}
