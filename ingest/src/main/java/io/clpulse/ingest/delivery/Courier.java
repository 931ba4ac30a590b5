package io.clpulse.ingest.delivery;

import java.util.Optional;

/** What the holder of a data folder's lock runs to get the folder's spools to safety. */
public interface Courier extends AutoCloseable {
    /** Why it cannot get on at present. It keeps trying. */
    Optional<String> problem();

    @Override
    void close();
}
