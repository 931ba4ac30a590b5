package io.clpulse.ingest.delivery;

import java.util.Optional;

/** What a command runs to get its spools to safety: a shipper, or a whole pipeline. One thread calls it. */
public interface Courier extends AutoCloseable {
    /** Does what can be done now, and returns whether there is more. */
    boolean step();

    /** Why some spool cannot get on at present. It keeps trying. */
    Optional<String> obstacle();

    @Override
    void close();
}
