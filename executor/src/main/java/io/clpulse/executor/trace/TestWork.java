package io.clpulse.executor.trace;

import io.clpulse.schemas.avro.ApiError;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.ProgramBuild;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** An event that says what a test did, seen by the three fields with which each such event begins. */
public record TestWork(SpecificRecord payload) {
    private static final int TEST = 0;
    private static final int SUBTEST = 1;
    private static final int ITERATION = 2;

    /** Null for any other event. */
    public static @Nullable TestWork of(Object payload) {
        boolean isWork = payload instanceof Launch
                || payload instanceof Measurement
                || payload instanceof ProgramBuild
                || payload instanceof ApiError;
        return isWork ? new TestWork((SpecificRecord) payload) : null;
    }

    public @Nullable String test() {
        return (String) payload.get(TEST);
    }

    public int iteration() {
        return (Integer) payload.get(ITERATION);
    }

    public void setTest(@Nullable String test) {
        payload.put(TEST, test);
    }

    public void clearSubtest() {
        payload.put(SUBTEST, null);
    }

    public void setIteration(int iteration) {
        payload.put(ITERATION, iteration);
    }
}
