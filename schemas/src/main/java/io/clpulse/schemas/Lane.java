package io.clpulse.schemas;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.avro.RunInfo;

/** A suite on a device: the unit of history. */
public record Lane(String suite, String device) {
    /** Stands for a suite or device that neither the input nor the user named. */
    public static final String UNKNOWN = "unknown";

    public static Lane of(RunInfo info) {
        return new Lane(requireNonNullElse(info.getSuite(), UNKNOWN), requireNonNullElse(info.getDevice(), UNKNOWN));
    }

    /** The lane's key on the summaries and alerts topics. */
    public String key() {
        return suite + '\n' + device;
    }
}
