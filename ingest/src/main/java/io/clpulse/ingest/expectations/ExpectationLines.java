package io.clpulse.ingest.expectations;

import io.clpulse.schemas.avro.Status;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes lines that {@link Expectations} and deqp-runner both read. */
public final class ExpectationLines {
    private static final Pattern REGEX_SIGN = Pattern.compile("[\\\\.+*?()|\\[\\]{}^$]");
    private static final Map<Status, String> WORDS = Map.of(
            Status.CRASH, "Crash", Status.TIMEOUT, "Timeout", Status.INCOMPLETE, "Missing", Status.NOT_RUN, "Missing");

    private ExpectationLines() {}

    /** The name that a baseline lists. Different tests can share one. */
    public static String name(String test, @Nullable String subtest) {
        return MesaNames.listed(MesaNames.joined(test, subtest));
    }

    /** The status that a baseline lists for a failure with this status and message. */
    public static String status(Status status, @Nullable String message) {
        if (status == Status.EXPECTED_FAIL && message != null) {
            for (String word : WORDS.values()) {
                if (message.startsWith(expected(word))) {
                    return word;
                }
            }
        }
        return WORDS.getOrDefault(status, "Fail");
    }

    /** A line of a flake or skip list that matches this name alone. */
    public static String pattern(String test, @Nullable String subtest) {
        return "^" + REGEX_SIGN.matcher(name(test, subtest)).replaceAll("\\\\$0") + "$";
    }

    /** An expected failure's message keeps how it failed, which its status no longer tells. */
    static @Nullable String expectedMessage(Status actual, @Nullable String message) {
        String word = WORDS.get(actual);
        if (word == null) {
            return message;
        }
        return message == null ? expected(word) : expected(word) + ": " + message;
    }

    private static String expected(String word) {
        return word + " as expected";
    }
}
