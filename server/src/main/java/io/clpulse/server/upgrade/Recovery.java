package io.clpulse.server.upgrade;

import io.clpulse.ingest.delivery.Destination;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes up for what a process of an earlier release could not read. An archiver takes up rejects, and a processor sends
 * the runs again that lack a judgement. Any number of servers may do so at once. One thread calls it.
 */
public final class Recovery implements Runnable {
    /** Most calls look only at this process's own counters. */
    public static final Duration INTERVAL = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
    private static final Sql TAKEN_UP = Sql.load(Recovery.class, "taken-up.sql");
    /** Other processes may have rejected or taken up something. */
    private static final Duration LOOK_INTERVAL = Duration.ofMinutes(1);
    /** A processor of an earlier release drops a run without a trace. */
    private static final Duration SEARCH_INTERVAL = Duration.ofMinutes(15);

    private final Archive archive;
    private final Database database;
    private final Duties duties;
    private final KeptSchemas schemas;
    private final ReadableRejects rejects;
    private final UnjudgedRuns runs;
    private List<Long> counters = List.of();
    private long takenUp;
    private long lookDueNs = System.nanoTime();
    private long searchDueNs = System.nanoTime();

    /** What this process's roles give it to do. */
    public record Duties(boolean archives, boolean processes, Duration lostAfter) {}

    public Recovery(
            Archive archive, Database database, Destination destination, Duties duties, BooleanSupplier stopping) {
        this.archive = archive;
        this.database = database;
        this.duties = duties;
        this.schemas = new KeptSchemas(archive);
        this.rejects = new ReadableRejects(archive.rejects(), database, stopping);
        this.runs = new UnjudgedRuns(archive, database, destination, duties.lostAfter(), stopping);
    }

    @Override
    public void run() {
        try {
            List<Long> current = List.of(archive.counters().rejects(), WriterSchemas.learnedSoFar());
            if ((!current.equals(counters) || System.nanoTime() - lookDueNs >= 0) && look()) {
                counters = current;
                lookDueNs = System.nanoTime() + LOOK_INTERVAL.toNanos();
            }
            runs.step();
        } catch (CancellationException e) {
            LOG.debug("The next start goes on from here", e);
        }
    }

    /** False if it should be tried again soon. */
    private boolean look() {
        schemas.learn();
        boolean done = !duties.archives() || rejects.takeUp();
        if (duties.processes()) {
            long records = database.list(TAKEN_UP, row -> row.number("records")).get(0);
            if (records != takenUp || System.nanoTime() - searchDueNs >= 0) {
                runs.search();
                takenUp = records;
                searchDueNs = System.nanoTime() + SEARCH_INTERVAL.toNanos();
            }
        }
        return done;
    }
}
