package io.clpulse.executor.diagnosis;

import io.clpulse.executor.capture.CapturedStep;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What replaying a capture showed.
 *
 * @param culprit null for {@link Kind#NONE} alone
 * @param summary one line, which holds no value of a buffer, no option or log, and of a source only names
 * @param detail lines that may hold all of those
 * @param notes a sentence for each thing that was not checked, or was seen and not accused; as discreet as the summary
 * @param reference its device and driver; null if none was used
 * @param checked how many launches were replayed, or were the same as one that was
 */
public record Diagnosis(
        Kind kind,
        @Nullable Culprit culprit,
        String summary,
        String detail,
        List<String> notes,
        @Nullable String reference,
        int checked) {

    /** In lower case, each is the word that users see. */
    public enum Kind {
        WRONG_OUTPUT,
        UNSTABLE,
        CRASH,
        HANG,
        BUILD_FAILURE,
        API_ERROR,
        NONE
    }

    /** The kernel is null for a call that names none, and for a build that cannot be pinned on one. */
    public record Culprit(CapturedStep step, @Nullable String kernel, Manifestation manifestation) {}
}
