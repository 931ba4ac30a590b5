package io.clpulse.ingest.harness;

import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the input says about its run. The first word on each fact stands, and changes go out in batches. */
public final class Facts {
    private static final int MOST_PROPERTIES = 200;

    private final RunInfo known = new RunInfo();
    private final Map<String, String> properties = new LinkedHashMap<>();
    private @Nullable Supervisor supervisor;
    private boolean changed;

    Facts() {}

    public void harness(String harness, String suite) {
        learn(known.getHarness(), harness, known::setHarness);
        learn(known.getSuite(), suite, known::setSuite);
    }

    public void suiteVersion(@Nullable String version) {
        learn(known.getSuiteVersion(), version, known::setSuiteVersion);
    }

    public void platform(@Nullable String name) {
        learn(known.getPlatform(), name, known::setPlatform);
    }

    public void driverVersion(@Nullable String version) {
        learn(known.getDriverVersion(), version, known::setDriverVersion);
    }

    public void revision(@Nullable String revision) {
        learn(known.getRevision(), revision, known::setRevision);
    }

    public void job(@Nullable String job) {
        learn(known.getJob(), job, known::setJob);
    }

    public void host(@Nullable String host) {
        learn(known.getHost(), host, known::setHost);
    }

    /** The filter or shard that narrowed the suite. */
    public void selection(@Nullable String selection) {
        if (supervisor == null || selection == null || !supervisor.owns(selection)) {
            learn(known.getSelection(), selection, known::setSelection);
        }
    }

    void supervise(@Nullable Supervisor runner) {
        supervisor = runner;
    }

    /** Unlike other facts, these may be known to be empty. */
    void arguments(String arguments) {
        if (known.getArguments() == null) {
            replaceArguments(arguments);
        }
    }

    void replaceArguments(String arguments) {
        known.setArguments(arguments);
        changed = true;
    }

    public void startedAt(Instant time) {
        if (known.getStartedAt() == null) {
            known.setStartedAt(time);
            changed = true;
        }
    }

    public void seed(long seed) {
        if (known.getSeed() == null) {
            known.setSeed(seed);
            changed = true;
        }
    }

    /** Adds to the number of verdicts to expect. */
    public void plan(long tests) {
        known.setPlannedTests(Objects.requireNonNullElse(known.getPlannedTests(), 0L) + tests);
        changed = true;
    }

    public void property(String name, @Nullable String value) {
        if (properties.size() < MOST_PROPERTIES) {
            learn(properties.get(name), value, text -> properties.put(Excerpt.clip(name), text));
        }
    }

    public @Nullable String device() {
        return known.getDevice();
    }

    void device(DeviceName name) {
        learn(known.getDevice(), name.device(), known::setDevice);
        driverVersion(name.driverVersion());
    }

    void flushTo(RunSink sink) {
        if (changed) {
            changed = false;
            RunInfo copy = RunInfos.merge(known, new RunInfo());
            copy.setProperties(properties.isEmpty() ? null : new LinkedHashMap<>(properties));
            sink.describe(copy);
        }
    }

    private void learn(@Nullable String present, @Nullable String value, Consumer<String> setter) {
        if (present == null && value != null && !value.isBlank()) {
            setter.accept(Excerpt.clip(value.strip()));
            changed = true;
        }
    }
}
