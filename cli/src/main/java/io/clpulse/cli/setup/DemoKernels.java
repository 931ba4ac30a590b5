package io.clpulse.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A small image library's kernels and tests, and the pretend revisions that spoil three of them. */
final class DemoKernels {
    static final int REVISIONS = 20;

    private static final List<String> FILES =
            List.of("blur.cl", "gamma.cl", "histogram.cl", "sharpen.cl", "threshold.cl", "transpose.cl");
    private static final List<Edit> EDITS = List.of(
            new Edit(
                    7,
                    "histogram.cl",
                    "min(pixels[i] / 63, 3)",
                    "pixels[i] / 63",
                    "drops a clamp, so a rare pixel is lost"),
            new Edit(12, "blur.cl", "#define RADIUS 4", "#define RADIUS 12", "widens the filter, which is slower"),
            new Edit(18, "transpose.cl", "x * height + y", "x * width + y", "takes the wrong stride"));

    private record Edit(int revision, String file, String before, String after, String story) {}

    private DemoKernels() {}

    static Optional<String> story(int revision) {
        return EDITS.stream()
                .filter(edit -> edit.revision() == revision)
                .map(edit -> edit.file() + " " + edit.story())
                .findFirst();
    }

    static void checkOut(int revision, Path folder) throws IOException {
        Files.createDirectories(folder);
        for (String file : FILES) {
            String source;
            try (InputStream bytes = requireNonNull(DemoKernels.class.getResourceAsStream(file))) {
                source = new String(bytes.readAllBytes(), UTF_8);
            }
            for (Edit edit : EDITS) {
                if (edit.file().equals(file) && edit.revision() <= revision) {
                    source = source.replace(edit.before(), edit.after());
                }
            }
            Files.writeString(folder.resolve(file), source);
        }
    }
}
