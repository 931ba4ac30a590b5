package io.clpulse.executor.wrap;

import io.clpulse.executor.trace.Trace;
import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.apache.avro.specific.SpecificRecord;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The pipe and the trace that one job keeps for all its processes, as both are costly to set up. */
final class ProcessSlot implements Closeable {
    private final Path folder;
    private final OutputPipe pipe;
    private final Trace trace;
    private final ProcessSupervisor supervisor;
    private @Nullable RunSink owner;

    private ProcessSlot(
            Path folder,
            OutputPipe pipe,
            RunSink run,
            @Nullable EvidenceWriter evidence,
            boolean interactive,
            BooleanSupplier cancelled)
            throws IOException {
        this.folder = folder;
        this.pipe = pipe;
        RunSink relay = new RunSink() {
            @Override
            public void describe(RunInfo facts) {
                run.describe(facts);
            }

            @Override
            public void emit(SpecificRecord payload) {
                (owner == null ? run : owner).emit(payload);
            }
        };
        this.trace = evidence != null ? Trace.open(folder, pipe.path(), relay, evidence) : Trace.off();
        this.supervisor = new ProcessSupervisor(pipe, trace, interactive, cancelled);
    }

    /** An interactive slot's processes read our standard input. Without a writer of evidence they are not traced. */
    static ProcessSlot open(
            RunSink run, @Nullable EvidenceWriter evidence, boolean interactive, BooleanSupplier cancelled)
            throws IOException {
        Path folder = Files.createTempDirectory("clpulse-exec");
        OutputPipe pipe = null;
        try {
            pipe = new OutputPipe(folder.resolve("output"));
            return new ProcessSlot(folder, pipe, run, evidence, interactive, cancelled);
        } catch (IOException | RuntimeException e) {
            FileUtils.deleteQuietly(folder.toFile());
            if (pipe != null) {
                pipe.close();
            }
            throw e;
        }
    }

    ProcessSupervisor supervisor() {
        return supervisor;
    }

    Trace trace() {
        return trace;
    }

    /** Says who gets the launches from now on; null for the run itself. */
    void traceInto(@Nullable RunSink sink) {
        owner = sink;
    }

    @Override
    public void close() throws IOException {
        FileUtils.deleteQuietly(folder.toFile());
        pipe.close();
    }
}
