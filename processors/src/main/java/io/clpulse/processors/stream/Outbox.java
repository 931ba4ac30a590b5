package io.clpulse.processors.stream;

import io.clpulse.schemas.Topic;

/** Sends records on, in order for each key. A failed send restarts the handler that made it. */
@FunctionalInterface
public interface Outbox {
    /** The largest value that a topic takes. */
    int MAX_VALUE_BYTES = 900_000;

    void send(Topic topic, String key, byte[] value);
}
