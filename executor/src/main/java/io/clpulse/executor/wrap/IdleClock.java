package io.clpulse.executor.wrap;

import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import java.time.Duration;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Passes a run on, and tells a hang from a long test: only the first adds no output, launch or verdict. */
final class IdleClock implements RunSink {
    private final RunSink run;
    private final Duration limit;
    private volatile long activeNs = System.nanoTime();

    IdleClock(RunSink run, Duration limit) {
        this.run = run;
        this.limit = limit;
    }

    /** The limit, once the run has been idle for that long. */
    @Nullable
    Duration overrun() {
        return System.nanoTime() - activeNs > limit.toNanos() ? limit : null;
    }

    @Override
    public void describe(RunInfo facts) {
        run.describe(facts);
    }

    @Override
    public void emit(SpecificRecord payload) {
        activeNs = System.nanoTime();
        run.emit(payload);
    }
}
