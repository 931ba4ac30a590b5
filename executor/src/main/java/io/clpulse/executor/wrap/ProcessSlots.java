package io.clpulse.executor.wrap;

import io.clpulse.executor.schedule.Job;
import io.clpulse.executor.trace.Trace;
import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** What the processes of one run share: a slot for each job that has needed one, and the log. */
public final class ProcessSlots implements AutoCloseable {
    private final RunSink run;
    private final @Nullable EvidenceWriter evidence;
    private final boolean interactive;
    private final BooleanSupplier cancelled;
    private final SharedLog log;
    private final Map<Job, ProcessSlot> slots = new ConcurrentHashMap<>();

    /** Something that is done with processes. */
    interface Step<T> {
        T run() throws IOException, InterruptedException;
    }

    /** Only interactive processes get a standard input. All that they print goes to echo too. */
    public ProcessSlots(
            RunSink run, boolean traced, boolean interactive, OutputStream echo, BooleanSupplier cancelled) {
        this.run = run;
        this.evidence = traced ? new EvidenceWriter(run) : null;
        this.interactive = interactive;
        this.cancelled = cancelled;
        this.log = new SharedLog(run, echo);
    }

    /** What goes wrong here is the machine's fault, and not the program's. */
    static <T> T guard(String program, Step<T> step) {
        try {
            return step.run();
        } catch (IOException e) {
            throw new EnvironmentException("cannot run %s: %s.".formatted(program, Problems.reason(e)), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new EnvironmentException("cannot run %s: its job was interrupted.".formatted(program), e);
        }
    }

    ProcessSlot of(Job job) throws IOException {
        ProcessSlot slot = slots.get(job);
        if (slot == null) {
            slot = ProcessSlot.open(run, evidence, interactive, cancelled);
            slots.put(job, slot);
        }
        return slot;
    }

    SharedLog transcript() {
        return log;
    }

    boolean isCancelled() {
        return cancelled.getAsBoolean();
    }

    /** Ends the log and the trace, once no process runs. */
    public void finish() {
        log.finish();
        if (!slots.isEmpty()) {
            Trace.report(slots.values().stream().map(ProcessSlot::trace).toList(), run);
        }
    }

    @Override
    public void close() {
        slots.values().forEach(IOUtils::closeQuietly);
        slots.clear();
    }
}
