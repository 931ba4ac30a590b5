package io.clpulse.schemas;

import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;

/**
 * The weightiest thing in a later release's record that this release has no place for.
 *
 * @param what such as "the Status QUARANTINED"
 * @param fingerprint of the record's schema
 */
public record Unread(Loss loss, String what, long fingerprint) {
    /** Finds the fingerprint in the message of a {@link #notice}. */
    public static final String SCHEMA_IN_NOTICE = "of a later release \\(schema ([0-9a-f]{16})\\)";

    /** Lightest first. */
    public enum Loss {
        /** The record is right, and lacks a detail. */
        DETAIL,
        /** The record is a stand-in, and the run's outcome does not depend on it. */
        RECORD,
        /** The record is a stand-in for something that may fail the run. */
        OUTCOME
    }

    /** Keeps the run from passing. */
    public Notice notice() {
        return Payloads.notice(
                Severity.INCOMPLETE,
                "The server cannot read %s of a later release (schema %016x). It judges the run again once it is upgraded."
                        .formatted(what, fingerprint));
    }
}
