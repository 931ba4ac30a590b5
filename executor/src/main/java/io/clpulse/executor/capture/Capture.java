package io.clpulse.executor.capture;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the processes that were given a {@link CaptureFolder} did, in order. Sources and memory stay on disk.
 *
 * @param loaded whether any process loaded the layer
 * @param device that of the first launch, or else of the first step that has one
 * @param gaps what was not captured, a sentence for each cause, a limit that was reached among them
 * @param stopped whether a limit was reached, so that later steps are missing
 */
public record Capture(
        boolean loaded, @Nullable CapturedDevice device, List<CapturedStep> steps, List<String> gaps, boolean stopped) {

    /** Reads the whole journal, so a worker is better sent the step that it needs. */
    public static Capture read(Path folder) throws IOException {
        return new CaptureReader(folder.toAbsolutePath()).read();
    }

    public List<CapturedLaunch> launches() {
        return steps.stream()
                .filter(CapturedLaunch.class::isInstance)
                .map(CapturedLaunch.class::cast)
                .toList();
    }
}
