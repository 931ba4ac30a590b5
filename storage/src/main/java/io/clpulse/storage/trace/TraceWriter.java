package io.clpulse.storage.trace;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes a run in the JSON Trace Event Format, which Perfetto and chrome://tracing open. */
public final class TraceWriter {
    private static final Sql SLICES = Sql.load(TraceWriter.class, "slices.sql");
    // Thread ids are unique across processes, as viewers expect.
    private static final long THREADS_PER_PROCESS = 100_000_000;

    private final JsonGenerator json;
    private final Map<TraceGroup, Lanes> lanes = new EnumMap<>(TraceGroup.class);
    private final Set<Long> namedThreads = new HashSet<>();

    private TraceWriter(JsonGenerator json) {
        this.json = json;
    }

    /** Flushes the writer and leaves it open. */
    public static void write(Database database, String runId, Writer out) throws IOException {
        JsonGenerator json = new JsonFactory().createGenerator(out);
        json.writeStartObject();
        json.writeStringField("displayTimeUnit", "ns");
        json.writeObjectFieldStart("otherData");
        json.writeStringField("run_id", runId);
        json.writeEndObject();
        json.writeArrayFieldStart("traceEvents");
        try {
            database.ofRuns(List.of(runId)).forEach(SLICES, new TraceWriter(json)::add, runId);
        } catch (UncheckedIOException e) {
            throw new IOException(e);
        }
        json.writeEndArray();
        json.writeEndObject();
        json.flush();
    }

    private void add(Row slice) {
        try {
            TraceGroup track = TraceGroup.valueOf(slice.text("track"));
            long startNs = slice.number("start_ns");
            long durationNs = slice.number("duration_ns");
            startEvent("X", slice.text("name"), track, threadFor(track, startNs, startNs + durationNs));
            json.writeNumberField("ts", microseconds(startNs));
            json.writeNumberField("dur", microseconds(durationNs));
            json.writeFieldName("args");
            json.writeRawValue(slice.text("details"));
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long threadFor(TraceGroup track, long startNs, long endNs) throws IOException {
        boolean newTrack = !lanes.containsKey(track);
        int lane = lanes.computeIfAbsent(track, absent -> new Lanes()).place(startNs, endNs);
        long thread = track.processId() * THREADS_PER_PROCESS + lane;
        if (newTrack) {
            name("process_name", track, thread, track.title());
        }
        if (namedThreads.add(thread)) {
            name("thread_name", track, thread, "lane " + (lane + 1));
        }
        return thread;
    }

    private void name(String kind, TraceGroup track, long thread, String name) throws IOException {
        startEvent("M", kind, track, thread);
        json.writeObjectFieldStart("args");
        json.writeStringField("name", name);
        json.writeEndObject();
        json.writeEndObject();
    }

    private void startEvent(String phase, String name, TraceGroup track, long thread) throws IOException {
        json.writeStartObject();
        json.writeStringField("ph", phase);
        json.writeStringField("name", name);
        json.writeNumberField("pid", track.processId());
        json.writeNumberField("tid", thread);
    }

    private static BigDecimal microseconds(long nanoseconds) {
        return BigDecimal.valueOf(nanoseconds, 3);
    }
}
