package io.clpulse.processors.history;

import io.clpulse.processors.failures.FailureSignature;
import org.jspecify.annotations.Nullable;

/** Reads the causes that alerts store. An alert of 0.1.0 has none. */
public final class AlertCauses {
    private AlertCauses() {}

    /** Whether an alert with this cause may be about such a failure of one of its tests. */
    public static boolean covers(@Nullable String cause, String status, FailureSignature signature) {
        return !isTelling(cause) || Cause.keyOf(status, signature).equals(cause);
    }

    /** Whether it names a message or a place, and so says that two alerts are alike whatever their tests. */
    public static boolean isTelling(@Nullable String cause) {
        return cause != null && cause.split("\\|", 3).length == 3 && !cause.endsWith("||");
    }
}
