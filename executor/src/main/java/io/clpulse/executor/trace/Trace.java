package io.clpulse.executor.trace;

import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The launches of the programs in one run, whose output all goes through one pipe. For one thread. */
public interface Trace {
    /** The run's property that says {@link #ON}, or else why the run was not traced. */
    String PROPERTY = "trace";

    String ON = "on";

    /** Unpacks the layer into the folder, which the caller removes. */
    static Trace open(Path folder, Path outputPipe, RunSink sink) throws IOException {
        return LayerTrace.open(folder, outputPipe, sink);
    }

    static Trace off(RunSink sink) {
        return new NoTrace(sink, "turned off by --no-trace");
    }

    /** Makes a process with this environment load the layer. */
    default void addTo(Map<String, String> environment) {}

    /** Brackets each read from the pipe, so that the layer can add what is still in it. A read must not block. */
    default void setOutputTaken(long bytes, boolean takingMore) {}

    /** Whether any process has loaded the layer. */
    default boolean isLoaded() {
        return false;
    }

    /** Whether putting off {@link #drain} any longer would hold the program up. */
    default boolean isFillingUp() {
        return false;
    }

    /** Whether the program launches so fast that draining now would take processor time from what it measures. */
    default boolean isBursting(long nowNs) {
        return false;
    }

    /** Emits what happened while fewer than this many bytes had been printed, as the work of this scope. */
    default void drain(long outputPosition, LaunchOwner scope) {}

    /** Emits the rest, once every process has ended. Returns the commands that were in flight, oldest first. */
    default List<Launch> drainAll(LaunchOwner scope) {
        return List.of();
    }

    /** Ends the run's trace by saying what it lacks. */
    void report();
}
