package io.clpulse.ingest.cts;

import io.clpulse.schemas.avro.Status;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A closing line, such as {@code FAILED 1 of 3 tests.}
 *
 * @param counted the tests that it covers, or null in the short form, which stands for one or none
 */
record CtsSummary(Status status, long failed, @Nullable Long counted, boolean ofSubtests) {
    private static final Pattern LINE =
            Pattern.compile("(PASSED|FAILED|SKIPPED) (?:(\\d{1,15}) of (\\d{1,15}) )?(sub-)?tests?\\.$");

    static Optional<CtsSummary> of(String line) {
        if (!line.endsWith("test.") && !line.endsWith("tests.")) {
            return Optional.empty();
        }
        Matcher summary = LINE.matcher(line);
        if (!summary.find()) {
            return Optional.empty();
        }
        Status status =
                switch (summary.group(1)) {
                    case "PASSED" -> Status.PASS;
                    case "FAILED" -> Status.FAIL;
                    default -> Status.SKIP;
                };
        long failed = status != Status.FAIL ? 0 : Long.parseLong(Objects.toString(summary.group(2), "1"));
        Long counted = summary.group(3) == null ? null : Long.valueOf(summary.group(3));
        return Optional.of(new CtsSummary(status, failed, counted, summary.group(4) != null));
    }
}
