package io.clpulse.executor.wrap;

import static java.util.stream.Collectors.joining;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.specific.SpecificRecord;

/** Passes a run on, and keeps it from passing if a program used another device in place of the chosen one. */
public final class DeviceWatch implements RunSink {
    private final RunSink run;
    private final String chosen;
    private final boolean shared;
    private final Set<Set<String>> seen = ConcurrentHashMap.newKeySet();

    DeviceWatch(RunSink run, String chosen, boolean shared) {
        this.run = run;
        this.chosen = chosen;
        this.shared = shared;
    }

    @Override
    public void describe(RunInfo facts) {
        boolean other = facts.getDevice() != null && !facts.getDevice().equals(chosen);
        run.describe(other && shared ? withoutDevice(facts) : facts);
    }

    @Override
    public void emit(SpecificRecord payload) {
        run.emit(payload);
    }

    /** A test of contexts may well use every device. Of many programs that do the same, the first is named. */
    void check(String program, Set<String> used) {
        if (used.isEmpty() || !seen.add(used) || used.equals(Set.of(chosen))) {
            return;
        }
        String others =
                used.stream().filter(name -> !name.equals(chosen)).sorted().collect(joining(", "));
        run.emit(
                used.contains(chosen)
                        ? Payloads.notice(
                                Severity.WARNING, "%s used %s beside the chosen %s".formatted(program, others, chosen))
                        : Payloads.notice(
                                Severity.INCOMPLETE,
                                "%s used %s, not the chosen %s; choose the device by the program's own options"
                                        .formatted(program, others, chosen)));
    }

    /** Says so if the run is filed under the chosen device on trust. */
    public void finish() {
        if (seen.isEmpty()) {
            run.emit(Payloads.notice(
                    Severity.WARNING, "neither a trace nor the output shows that the program used " + chosen));
        }
    }

    private static RunInfo withoutDevice(RunInfo facts) {
        RunInfo rest = RunInfos.merge(facts, new RunInfo());
        rest.setDevice(null);
        rest.setPlatform(null);
        rest.setDriverVersion(null);
        rest.setProperties(null);
        return rest;
    }
}
