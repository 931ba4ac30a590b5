package io.clpulse.ingest.harness;

import org.apache.avro.specific.SpecificRecord;

/** Sees what the readers of one origin emit, while it can still be changed. */
public interface PayloadWatcher {
    void beforeEmitting(SpecificRecord payload);

    /** The output has stopped, so the verdicts that are still to come are no sign of life. */
    void programStopped();

    /** What follows is another program's. */
    void programEnded();
}
