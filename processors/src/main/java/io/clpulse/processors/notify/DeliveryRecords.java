package io.clpulse.processors.notify;

import java.io.IOException;
import java.util.Optional;

/** Named texts that outlast the notifier, and that the next one finds on whichever machine it runs. */
public interface DeliveryRecords {
    Optional<String> read(String name) throws IOException;

    /** Replaces the text, whole or not at all. */
    void write(String name, String text) throws IOException;
}
