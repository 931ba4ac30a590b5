package io.clpulse.schemas;

import io.clpulse.schemas.avro.RunInfo;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.avro.Schema;

/** Combines what different sources know about a run. */
public final class RunInfos {
    /** The property that keeps a device's own name when an alias has replaced it. */
    public static final String REPORTED_DEVICE = "reported_device";

    /** Starts the name of each property that holds a driver's variable. */
    public static final String VARIABLE_PREFIX = "env.";

    /** The property that counts those variables. A run without it did not record them. */
    public static final String VARIABLE_COUNT = "driver_variables";

    /** The property that says {@link #TRACE_ON}, or else why the run was not traced. */
    public static final String TRACE = "trace";

    public static final String TRACE_ON = "on";

    /** Starts that reason when a program ran to its end without the layer. */
    public static final String TRACE_NOT_LOADED = "the program did not load the OpenCL layer";

    /** The property that counts the trace records that were lost. */
    public static final String TRACE_DROPPED = "trace_dropped";

    /** The property that counts the launches whose test could not be told. It is absent when there are none. */
    public static final String TRACE_UNPLACED = "trace_unplaced";

    private RunInfos() {}

    /** A new record with every field that either knows. Where both do, the second wins. */
    public static RunInfo merge(RunInfo base, RunInfo over) {
        RunInfo merged = new RunInfo();
        for (Schema.Field field : RunInfo.getClassSchema().getFields()) {
            Object value = over.get(field.pos());
            merged.put(field.pos(), value != null ? value : base.get(field.pos()));
        }
        if (base.getProperties() != null && over.getProperties() != null) {
            Map<String, String> properties = new LinkedHashMap<>(base.getProperties());
            properties.putAll(over.getProperties());
            merged.setProperties(properties);
        }
        return merged;
    }
}
