package io.clpulse.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A small image library's kernels and tests, and the pretend revisions that spoil four of them. */
final class DemoKernels {
    static final int REVISIONS = 20;
    static final int BREAKING_REVISION = 18;
    static final String BROKEN_TEST = "transpose";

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
            new Edit(
                    15,
                    "threshold.cl",
                    "in[get_global_id(0)] >= level",
                    "at_least(in[get_global_id(0)], level)",
                    "no longer builds, so the library computes on the CPU"),
            new Edit(
                    BREAKING_REVISION,
                    BROKEN_TEST + ".cl",
                    "kernel void",
                    "__attribute__((reqd_work_group_size(2, 2, 1))) kernel void",
                    "demands a work-group size that its callers do not give"));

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
