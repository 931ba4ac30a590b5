package io.clpulse.ingest.ctest;

import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What CTest says of one execution of an entry. */
record EntryResult(
        String name, Status status, String words, @Nullable Long durationNs) {
    static final String FAILED = "Failed";

    /** From the words of a result line or of the closing lists. Any that CTest has no fixed word for name a signal. */
    static EntryResult of(String name, String words, @Nullable Long durationNs) {
        String text = StringUtils.stripEnd(StringUtils.normalizeSpace(words.replace("***", " ")), ":");
        return new EntryResult(name, status(text.toLowerCase(Locale.ROOT).replace('_', ' ')), text, durationNs);
    }

    /** Whether CTest counts it among its failed tests. */
    static boolean countsAsFailed(@Nullable Status status) {
        return status == Status.NOT_RUN || (status != null && Statuses.isUnexpectedFailure(status));
    }

    private static Status status(String words) {
        if (words.equals("passed")) {
            return Status.PASS;
        }
        if (words.equals("disabled") || words.startsWith("not run (disabled)")) {
            return Status.DISABLED;
        }
        if (words.startsWith("not run") || words.startsWith("bad command") || words.startsWith("failed to start")) {
            return Status.NOT_RUN;
        }
        if (words.startsWith("timeout")) {
            return Status.TIMEOUT;
        }
        if (words.startsWith("skipped")) {
            return Status.SKIP;
        }
        return words.startsWith("failed") ? Status.FAIL : Status.CRASH;
    }
}
