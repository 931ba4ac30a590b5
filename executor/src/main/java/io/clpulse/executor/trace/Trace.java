package io.clpulse.executor.trace;

import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * The launches of processes that run one after another, and whose output all goes through one pipe. Opening one is
 * slow, and a further process costs next to nothing. For one thread.
 */
public interface Trace {
    /** The run's property that says {@link #ON}, or else why the run was not traced. */
    String PROPERTY = RunInfos.TRACE;

    String ON = RunInfos.TRACE_ON;

    /** The signal of a stack that was asked for. */
    int NO_SIGNAL = 0;

    /** Unpacks the layer into the folder, which the caller removes. */
    static Trace open(Path folder, Path outputPipe, RunSink sink, EvidenceWriter evidence) throws IOException {
        return LayerTrace.open(folder, outputPipe, sink, evidence);
    }

    static Trace off() {
        return new NoTrace("turned off by --no-trace");
    }

    /** Ends the trace of a run by saying what it lacks. */
    static void report(Collection<Trace> traces, RunSink sink) {
        TraceTally tally = new TraceTally();
        traces.forEach(trace -> trace.tally(tally));
        tally.report(sink);
    }

    /** Makes the next process, which has this environment, load the layer and hold back none of its output. */
    default void addTo(Map<String, String> environment) {
        environment.putIfAbsent("PYTHONUNBUFFERED", "1");
    }

    /** That process was cut off, in words such as "was ended by SIGSEGV". */
    default void noteDeath(String fate) {}

    /** Brackets each read from the pipe, so that the layer can add what is still in it. A read must not block. */
    default void setOutputTaken(long bytes, boolean takingMore) {}

    /** Whether the latest process, or one that it started, has loaded the layer. */
    default boolean isLoaded() {
        return false;
    }

    /** The names of the devices on which the latest process made queues, as far as it has been drained. */
    default Set<String> latestDevices() {
        return Set.of();
    }

    /** Whether putting off {@link #drain} any longer would hold the program up. */
    default boolean isFillingUp() {
        return false;
    }

    /** Keeps it from filling up without draining it, as far as memory allows. */
    default void makeRoom() {}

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

    /** Emits what was counted for this test. Call it before the test's own verdict. */
    default void endTest(String test) {}

    /** Has a process that is about to be killed write its stack. The thread that does so never runs again. */
    default void askForStack() {}

    /** Whether that stack is still to come. */
    default boolean isStackDue() {
        return false;
    }

    /** Where some process crashed during this test, as far as the trace has been drained. */
    default CrashScene sceneOfTest(String test) {
        return CrashScene.UNKNOWN;
    }

    /** After {@link #drainAll}: where the program was at its end. Only a stack left by one of these signals counts. */
    default CrashScene sceneOfEnd(IntPredicate signals) {
        return CrashScene.UNKNOWN;
    }

    void tally(TraceTally tally);
}
