package io.clpulse.executor.plan;

import io.clpulse.executor.wrap.ChosenDevice;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Keeps a run of many programs under one device: the chosen one, or else the first that a program names. */
final class OneDevice implements RunSink {
    private final RunSink run;
    private final boolean chosen;
    private final Set<String> named = new LinkedHashSet<>();

    OneDevice(RunSink run, @Nullable ChosenDevice device) {
        this.run = device == null ? run : device.watch(run, true);
        this.chosen = device != null;
    }

    @Override
    public synchronized void describe(RunInfo facts) {
        String device = facts.getDevice();
        if (device == null) {
            run.describe(facts);
        } else if (chosen) {
            // The driver's own words are known already, and a program may print them otherwise.
            RunInfo name = new RunInfo();
            name.setDevice(device);
            run.describe(name);
        } else {
            boolean isNew = named.add(device);
            String first = named.iterator().next();
            if (device.equals(first)) {
                run.describe(facts);
            } else if (isNew) {
                run.emit(Payloads.notice(
                        Severity.WARNING,
                        "results from %s are filed under %s, the first device named".formatted(device, first)));
            }
        }
    }

    @Override
    public void emit(SpecificRecord payload) {
        run.emit(payload);
    }
}
