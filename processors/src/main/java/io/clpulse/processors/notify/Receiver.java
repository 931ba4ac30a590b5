package io.clpulse.processors.notify;

import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A service that takes notifications. All but its name and type may be secret, as a Slack URL is.
 *
 * @param name also names its record of deliveries, so it must suit a file name
 * @param signer signs a webhook's requests
 * @param token sent as a bearer token
 * @param gather how long a Slack message may wait for the other lanes of its cause
 */
public record Receiver(
        String name,
        Type type,
        URI url,
        @Nullable WebhookSigner signer,
        @Nullable String token,
        Duration timeout,
        Duration gather) {

    public Receiver(
            String name, Type type, URI url, @Nullable WebhookSigner signer, @Nullable String token, Duration timeout) {
        this(name, type, url, signer, token, timeout, Duration.ZERO);
    }
    /** The protocol that a receiver speaks. */
    public enum Type {
        WEBHOOK,
        SLACK,
        ALERTMANAGER
    }

    /** Alertmanager holds the set of firing alerts, and forgets it; the others take a message and are done. */
    boolean holdsState() {
        return type == Type.ALERTMANAGER;
    }

    @Override
    public String toString() {
        return name;
    }
}
