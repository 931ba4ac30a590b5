package io.clpulse.ingest.publish;

import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Heartbeat;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunUpdated;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * A run that is being recorded. Any thread may call it. It numbers the events and writes them to disk, never to the
 * network. What comes after its end is ignored; after a failed write, every call throws.
 */
public final class OpenRun implements RunSink {
    static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(5);

    private final String id;
    private final RunInfo labels;
    private final EventLog log;
    private final Clock clock;
    private final Consumer<Event> observer;
    private RunInfo info;
    private long nextSeq;
    private long flushedSeq;
    private long lastEventMs;
    private boolean finished;
    private @Nullable IOException failure;

    OpenRun(String id, RunInfo labels, RunInfo defaults, EventLog log, Clock clock, Consumer<Event> observer) {
        this.id = id;
        this.labels = labels;
        this.log = log;
        this.clock = clock;
        this.observer = observer;
        this.info = labelled(defaults);
    }

    public String id() {
        return id;
    }

    /** The run's facts so far. */
    public synchronized RunInfo info() {
        return info;
    }

    /** The seq of the latest event. */
    public synchronized long lastSeq() {
        return nextSeq - 1;
    }

    @Override
    public synchronized void describe(RunInfo facts) {
        RunInfo updated = labelled(RunInfos.merge(info, facts));
        if (!updated.equals(info)) {
            info = updated;
            append(new RunUpdated(updated));
        }
    }

    @Override
    public synchronized void emit(SpecificRecord payload) {
        TextLimits.apply(payload);
        append(payload);
    }

    /** Makes what was emitted outlive this process now, rather than within the next 20 ms. */
    public synchronized void flush() {
        if (!finished && flushedSeq < nextSeq) {
            write(log::flush);
            flushedSeq = nextSeq;
        }
    }

    /** Ends the run. The first ending stands. */
    public synchronized void finish(Ending ending) {
        append(new RunFinished(ending));
        if (!finished) {
            write(log::close);
            finished = true;
        }
    }

    synchronized void start() {
        append(new RunStarted(info));
        flush();
    }

    /** Flushes, with a heartbeat if the run has been quiet. Returns whether the run is still open. */
    synchronized boolean keepAlive() {
        if (finished || failure != null) {
            return false;
        }
        if (Math.abs(clock.millis() - lastEventMs) >= HEARTBEAT_INTERVAL.toMillis()) {
            append(new Heartbeat());
        }
        flush();
        return true;
    }

    private RunInfo labelled(RunInfo facts) {
        RunInfo merged = RunInfos.merge(facts, labels);
        TextLimits.apply(merged);
        return merged;
    }

    private void append(SpecificRecord payload) {
        if (finished) {
            return;
        }
        lastEventMs = clock.millis();
        Event event = new Event(id, nextSeq, Instant.ofEpochMilli(lastEventMs), payload);
        write(() -> log.append(event));
        nextSeq++;
        observer.accept(event);
    }

    private void write(Write write) {
        if (failure == null) {
            try {
                write.run();
                return;
            } catch (IOException e) {
                failure = e;
                abandon(e);
            }
        }
        throw Problems.cannotWrite(log.file(), failure);
    }

    /** Lets go of the file, so that what it holds is delivered as a lost run. */
    private void abandon(IOException cause) {
        try {
            log.close();
        } catch (IOException | RuntimeException e) {
            cause.addSuppressed(e);
        }
    }

    private interface Write {
        void run() throws IOException;
    }
}
