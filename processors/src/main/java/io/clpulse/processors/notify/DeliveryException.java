package io.clpulse.processors.notify;

import java.time.Duration;

/** A receiver did not take a notification. It has no cause, because a client's exceptions can quote the secret URL. */
public final class DeliveryException extends Exception {
    private static final long serialVersionUID = 1L;

    private final boolean aboutContent;
    private final Duration retryAfter;

    DeliveryException(String reason) {
        this(reason, false, Duration.ZERO);
    }

    DeliveryException(String reason, boolean aboutContent, Duration retryAfter) {
        super(reason);
        this.aboutContent = aboutContent;
        this.retryAfter = retryAfter;
    }

    /** The receiver is up and objects to this notification, so it may take others. */
    boolean isAboutContent() {
        return aboutContent;
    }

    Duration retryAfter() {
        return retryAfter;
    }
}
