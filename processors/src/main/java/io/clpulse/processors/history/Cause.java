package io.clpulse.processors.history;

import io.clpulse.processors.failures.FailureSignature;
import io.clpulse.processors.timing.Precision;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Status;
import org.jspecify.annotations.Nullable;

/**
 * What the subjects of one alert have in common.
 *
 * @param key equal for equal causes; alerts store it
 * @param detail one example, for a person
 */
record Cause(String key, @Nullable String detail) {
    static final Cause UNKNOWN = new Cause("unknown", null);
    static final Cause VARIOUS = new Cause("various", "These tests have several different messages.");
    static final Cause ABSENT = new Cause("absent", null);
    static final Cause SKIPPED = new Cause("skipped", null);
    static final Cause UNEXPECTED_PASS = new Cause("unexpected pass", null);
    static final Cause SERIES = new Cause("series", null);

    static Cause ofFailure(Status status, @Nullable String message, @Nullable String location) {
        FailureSignature signature = FailureSignature.of(message, location);
        String text = message == null || message.isBlank() ? Names.of(status) : message.strip();
        return new Cause(
                keyOf(Names.of(status), signature), location == null ? text : signature.location() + ": " + text);
    }

    static String keyOf(String status, FailureSignature signature) {
        return String.join("|", status, signature.location(), signature.message());
    }

    /** Most of the lane's series of this precision moved together. */
    static Cause ofLane(Precision precision) {
        return new Cause("lane|" + Names.of(precision), null);
    }
}
