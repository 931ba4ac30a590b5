package io.clpulse.schemas;

import io.clpulse.schemas.avro.RunInfo;
import org.apache.avro.specific.SpecificRecord;

/**
 * Takes what happens in one run, in order. Whoever opened the run ends it. A sink may keep what it is given, so pass
 * a new record each time.
 */
public interface RunSink {
    /**
     * Adds facts about the run. Null fields change nothing, properties are merged, and the labels that the user gave
     * always win.
     */
    void describe(RunInfo facts);

    /** Takes any payload of an Event but RunStarted, RunUpdated, Heartbeat and RunFinished. The last Totals stands. */
    void emit(SpecificRecord payload);
}
