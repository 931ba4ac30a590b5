package io.clpulse.executor.trace;

import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import java.util.Map;

/** Records nothing but the reason, so that nobody takes the run for one without launches. */
record NoTrace(RunSink sink, String reason) implements Trace {
    @Override
    public void report() {
        RunInfo facts = new RunInfo();
        facts.setProperties(Map.of(PROPERTY, reason));
        sink.describe(facts);
    }
}
