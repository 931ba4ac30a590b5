package io.clpulse.ingest.publish;

import com.fasterxml.uuid.Generators;
import com.fasterxml.uuid.NoArgGenerator;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens runs, and keeps them flushed and beating. It writes to disk only, so no broker can stall a test. */
public final class Publisher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);

    private final Path place;
    private final LogFactory logs;
    private final Clock clock;
    private final NoArgGenerator ids = Generators.timeBasedEpochGenerator();
    private final Set<OpenRun> open = ConcurrentHashMap.newKeySet();
    private final Ticker ticker;

    private Publisher(Path place, LogFactory logs, Clock clock) {
        this.place = place;
        this.logs = logs;
        this.clock = clock;
        this.ticker = Ticker.start("publisher", this::keepAlive);
    }

    /** Writes each run to a spool in this folder, for whoever delivers the folder's spools. */
    public static Publisher spooling(Path folder, Clock clock) {
        return spooling(folder, clock, SpoolAddress.NONE, spool -> {});
    }

    /** Writes each run to a spool that goes only to this address. The listener hears of it before it exists. */
    public static Publisher spooling(Path folder, Clock clock, SpoolAddress address, Consumer<Spool> listener) {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw Problems.cannotWrite(folder, e);
        }
        LogFactory logs = runId -> {
            Spool spool = new Spool(folder, runId);
            listener.accept(spool);
            return new SpoolWriter(spool, address);
        };
        return new Publisher(folder, logs, clock);
    }

    /** Writes the first run to this file, and further ones beside it: out.avro, out-2.avro and so on. */
    public static Publisher recording(Path file, Clock clock) {
        AtomicInteger runs = new AtomicInteger();
        return new Publisher(file, runId -> new Recording(numbered(file, runs.incrementAndGet())), clock);
    }

    /** Starts a run. The labels outrank all that is learnt later; the defaults give way to it. */
    public OpenRun open(RunInfo labels, RunInfo defaults) {
        return open(labels, defaults, event -> {});
    }

    /** The observer sees each event once it is written, one at a time. */
    public OpenRun open(RunInfo labels, RunInfo defaults, Consumer<Event> observer) {
        RunInfo now = new RunInfo();
        now.setStartedAt(clock.instant());
        String id = ids.generate().toString();
        try {
            OpenRun run = new OpenRun(id, labels, RunInfos.merge(now, defaults), logs.create(id), clock, observer);
            run.start();
            open.add(run);
            return run;
        } catch (IOException e) {
            throw Problems.cannotWrite(place, e);
        }
    }

    /** Ends the runs that are still open as interrupted. */
    @Override
    public void close() {
        ticker.close();
        open.forEach(run -> attempt(() -> run.finish(Ending.INTERRUPTED)));
        open.clear();
    }

    private boolean keepAlive() {
        for (OpenRun run : open) {
            attempt(() -> {
                if (!run.keepAlive()) {
                    open.remove(run);
                }
            });
        }
        return false;
    }

    /** The run keeps the failure, and throws it at its owner's next call. */
    private static void attempt(Runnable write) {
        try {
            write.run();
        } catch (EnvironmentException e) {
            LOG.warn(e.getMessage());
        }
    }

    /** The file of a recording's run, counted from 1. */
    public static Path numbered(Path file, int run) {
        return run == 1
                ? file
                : file.resolveSibling(file.getFileName().toString().replaceFirst("(\\.avro)?$", "-" + run + "$1"));
    }

    private interface LogFactory {
        EventLog create(String runId) throws IOException;
    }
}
