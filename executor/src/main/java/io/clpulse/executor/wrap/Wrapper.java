package io.clpulse.executor.wrap;

import io.clpulse.executor.trace.Trace;
import io.clpulse.ingest.text.RawLog;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.FileUtils;

/** Runs a native test program, and turns its output, its launches and its exit into a run. */
public final class Wrapper {
    private Wrapper() {}

    /** Returns once the program and all that it started have ended. Its output goes to echo as it comes. */
    public static Ending run(
            Program program, ExecSettings settings, RunSink sink, OutputStream echo, BooleanSupplier cancelled)
            throws InterruptedException {
        try {
            Path folder = Files.createTempDirectory("clpulse-exec");
            try (OutputPipe pipe = new OutputPipe(folder.resolve("output"))) {
                Trace trace = settings.traced() ? Trace.open(folder, pipe.path(), sink) : Trace.off(sink);
                ProcessMerger merger = new ProcessMerger(sink, settings.repeat());
                RawLog rawLog = new RawLog(sink, RawLog.MAX_COMPRESSED_BYTES, System.nanoTime());
                ProcessSupervisor supervisor = new ProcessSupervisor(pipe, trace, cancelled);
                Ending ending =
                        new Schedule(new ExecContext(program, settings, supervisor, trace, merger, rawLog, echo)).run();
                rawLog.finish();
                merger.finish();
                trace.report();
                return ending;
            } finally {
                FileUtils.deleteQuietly(folder.toFile());
            }
        } catch (IOException e) {
            throw new EnvironmentException("cannot run %s: %s.".formatted(program.name(), Problems.reason(e)), e);
        }
    }
}
