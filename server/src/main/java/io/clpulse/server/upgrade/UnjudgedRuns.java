package io.clpulse.server.upgrade;

import io.clpulse.ingest.delivery.Destination;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.Unread;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a run again from the archive, as its spool would have been, when a processor of an earlier release dropped or
 * misread it. The stages then summarise and judge it like any other, and the archiver drops the repeats.
 */
final class UnjudgedRuns {
    private static final Logger LOG = LoggerFactory.getLogger(UnjudgedRuns.class);
    private static final Sql SEARCH = Sql.load(UnjudgedRuns.class, "unjudged-runs.sql");
    /** A notice that merely looks like the processor's own would else bring its run back without end. */
    private static final int MOST_ENDINGS = 4;

    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(10);

    private final Archive archive;
    private final Database database;
    private final Destination destination;
    private final Duration lostAfter;
    private final BooleanSupplier stopping;
    /** Oldest first. */
    private final Map<String, Watch> watched = new TreeMap<>();

    /** @param misread its summary names a schema that was a later one then, and is this release's own */
    private record Found(String runId, @Nullable Long endingSeq, boolean wasRejected, boolean misread) {}

    /** A run whose archived events have ended at this seq since a time. */
    private static final class Watch {
        private final long lastSeq;
        private Found found;
        private long sinceNs = System.nanoTime();
        private int resends;

        Watch(Found found, long lastSeq) {
            this.found = found;
            this.lastSeq = lastSeq;
        }

        boolean hasEnded() {
            return found.misread() || Long.valueOf(lastSeq).equals(found.endingSeq());
        }

        long seqToSettle() {
            return found.misread() ? lastSeq + 1 : lastSeq;
        }
    }

    UnjudgedRuns(
            Archive archive, Database database, Destination destination, Duration lostAfter, BooleanSupplier stopping) {
        this.archive = archive;
        this.database = database;
        this.destination = destination;
        this.lostAfter = lostAfter;
        this.stopping = stopping;
    }

    /** Looks through the whole archive. */
    void search() {
        watch(database);
    }

    /** Costs nothing while no run is watched. */
    void step() {
        watched.entrySet()
                .removeIf(run -> archive.isSettled(run.getKey(), run.getValue().seqToSettle()));
        List<String> grown = watched.entrySet().stream()
                .filter(run -> !run.getValue().found.misread() && run.getValue().lastSeq != wholeUpTo(run.getKey()))
                .map(Map.Entry::getKey)
                .toList();
        if (!grown.isEmpty()) {
            grown.forEach(watched::remove);
            watch(database.ofRuns(grown));
        }
        watched.entrySet()
                .removeIf(run -> isDue(run.getKey(), run.getValue()) && !resend(run.getKey(), run.getValue()));
    }

    private void watch(Database among) {
        for (Found run : among.list(
                SEARCH,
                UnjudgedRuns::found,
                Unread.SCHEMA_IN_NOTICE,
                Instant.now().minus(lostAfter))) {
            Watch fresh = new Watch(run, wholeUpTo(run.runId()));
            if (fresh.lastSeq >= 0 && !archive.isSettled(run.runId(), fresh.seqToSettle())) {
                Watch known = watched.putIfAbsent(run.runId(), fresh);
                if (known != null) {
                    known.found = run;
                }
            }
        }
    }

    private static Found found(Row row) {
        List<?> schemas = row.list("unread_schemas");
        Long endingSeq = row.numberOrNull("ending_seq");
        boolean misread = !schemas.isEmpty()
                && endingSeq != null
                && row.number("endings") < MOST_ENDINGS
                && schemas.stream()
                        .allMatch(schema -> WriterSchemas.isReleased(Long.parseUnsignedLong(schema.toString(), 16)));
        return new Found(row.text("run_id"), endingSeq, row.flag("was_rejected"), misread);
    }

    /** A run that has not ended may still be open. One that was never rejected may merely be slow. */
    private boolean isDue(String runId, Watch run) {
        Duration waited = Duration.ofNanos(System.nanoTime() - run.sinceNs);
        boolean surelyLost = run.resends == 0 && (run.found.wasRejected() || run.found.misread());
        if (surelyLost) {
            return run.hasEnded() || waited.compareTo(lostAfter) > 0;
        }
        Duration patience = (run.hasEnded() ? FIRST_PATIENCE : lostAfter).multipliedBy(1L << run.resends);
        return waited.compareTo(patience) > 0 && destination.hasLost(runId, run.seqToSettle(), waited);
    }

    /** False if the run cannot be sent. */
    private boolean resend(String runId, Watch run) {
        ArchivedEvents events = new ArchivedEvents(database, runId);
        if (!events.reach(run.lastSeq)) {
            LOG.warn("Run {} cannot be judged, because some of its events were pruned or removed", runId);
            return false;
        }
        LOG.info("Run {} lacks a whole judgement; sending it again from the archive", runId);
        try {
            events.read(run.lastSeq, run.found.misread(), batch -> {
                if (stopping.getAsBoolean()) {
                    throw new CancellationException();
                }
                destination.send(runId, batch).join();
            });
        } catch (UndecodableException | IllegalArgumentException e) {
            LOG.warn("Run {} is left to the release that archived it: {}", runId, e.getMessage());
            return false;
        }
        run.resends++;
        run.sinceNs = System.nanoTime();
        return true;
    }

    private long wholeUpTo(String runId) {
        return archive.rejects().wholeUpTo(runId);
    }
}
