package io.clpulse.storage.store;

import java.io.IOException;

/** A bucket did not do what it was asked. The message names the cause and what to check, and holds no secret. */
public final class BucketException extends IOException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final String code;
    private final boolean repeated;

    BucketException(String message) {
        this(message, 0, "", false);
    }

    BucketException(String message, int status, String code, boolean repeated) {
        super(message);
        this.status = status;
        this.code = code;
        this.repeated = repeated;
    }

    /** The HTTP status, or 0 if the store gave no answer. */
    int status() {
        return status;
    }

    /** Only this code says so. A missing bucket or a wrong endpoint gives 404 too. */
    boolean isMissingKey() {
        return code.equals("NoSuchKey");
    }

    /** Whether the request was sent more than once, so that an earlier attempt may have had its effect. */
    boolean repeated() {
        return repeated;
    }
}
