package io.clpulse.executor.wrap;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.specific.SpecificRecord;

/** Passes a run on, and keeps it from passing if its trace or output names another device than the chosen one. */
public final class DeviceWatch implements RunSink {
    private final RunSink run;
    private final String chosen;
    private final boolean shared;
    private final Set<String> named = ConcurrentHashMap.newKeySet();

    DeviceWatch(RunSink run, String chosen, boolean shared) {
        this.run = run;
        this.chosen = chosen;
        this.shared = shared;
    }

    @Override
    public void describe(RunInfo facts) {
        String used = facts.getDevice();
        boolean other = used != null && !used.equals(chosen);
        if (used != null && named.add(used) && other) {
            run.emit(Payloads.notice(
                    Severity.INCOMPLETE,
                    "a program used %s, not the chosen %s; choose the device by the program's own options"
                            .formatted(used, chosen)));
        }
        run.describe(other && shared ? withoutDevice(facts) : facts);
    }

    @Override
    public void emit(SpecificRecord payload) {
        run.emit(payload);
    }

    /** Says so if the run is filed under the chosen device on trust. */
    public void finish() {
        if (named.isEmpty()) {
            run.emit(Payloads.notice(
                    Severity.WARNING, "neither a trace nor the output shows that the program used " + chosen));
        }
    }

    private static RunInfo withoutDevice(RunInfo facts) {
        return RunInfo.newBuilder(facts)
                .setDevice(null)
                .setPlatform(null)
                .setDriverVersion(null)
                .setProperties(null)
                .build();
    }
}
