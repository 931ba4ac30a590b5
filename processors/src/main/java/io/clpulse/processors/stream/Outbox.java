package io.clpulse.processors.stream;

import io.clpulse.schemas.Topic;

/** Sends a record on and waits until its topic has it. A failed send throws, which restarts the handler. */
@FunctionalInterface
public interface Outbox {
    /** The largest value that a topic takes. */
    int MAX_VALUE_BYTES = 900_000;

    void send(Topic topic, String key, byte[] value);
}
