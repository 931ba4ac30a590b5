package io.clpulse.ingest.cts;

import io.clpulse.ingest.text.Excerpt;
import java.util.List;
import java.util.Objects;

/** Puts into words that a suite found the device unfit, and ran none of its tests. It gives its reason just before. */
final class SuiteSkip {
    private static final String ANNOUNCEMENT = "Test skipped while initialization";
    private static final List<String> HEADER = List.of(
            "Initializing random seed",
            "Requesting ",
            "Compute Device Name",
            "Device latest conformance",
            "Supports single precision",
            "sizeof(");

    private String last = "";

    /** Takes each line before the summary. */
    void read(String line) {
        if (!line.isEmpty() && !line.equals(ANNOUNCEMENT)) {
            last = line;
        }
    }

    String describe(CtsSummary summary) {
        long tests = Objects.requireNonNullElse(summary.counted(), 1L);
        String reason = Excerpt.clip(last.replace(ANNOUNCEMENT, "").strip());
        boolean explained = !reason.isEmpty() && HEADER.stream().noneMatch(reason::startsWith);
        return "the suite skipped itself, with its %d %s%s"
                .formatted(tests, tests == 1 ? "test" : "tests", explained ? ": " + reason : "");
    }
}
