package io.clpulse.storage;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.Topic;
import io.clpulse.storage.PartitionWriter.Source;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.Staging;
import io.clpulse.storage.tables.AmendmentLog;
import io.clpulse.storage.tables.Batch;
import io.clpulse.storage.tables.Identities;
import io.clpulse.storage.tables.RejectLog;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The writing side of an archive; {@link Database} is the reading side. It is thread-safe, and any number of
 * processes may open one archive. A failed store is an EnvironmentException, after which nothing committed is lost.
 */
public final class Archive {
    /** The folder that records what each receiver of alerts has been told. */
    public static final String DELIVERIES = "_deliveries";

    private final CommitLog log;
    private final Clock clock;
    private final ArchiveCounters counters = new ArchiveCounters();
    private volatile String compactedState = "";

    private Archive(CommitLog log, Clock clock) {
        this.log = log;
        this.clock = clock;
    }

    public static Archive open(Path directory) {
        return open(ArchiveSite.of(directory));
    }

    /** Opens the archive, creating it if need be, and finishes what a crash left half done. */
    public static Archive open(ArchiveSite site) {
        if (site.isRemote()) {
            site.requireConditionalWrites();
        }
        return open(site, CommitLog::open, Clock.systemUTC());
    }

    static Archive open(ArchiveSite site, Function<ArchiveSite, CommitLog> logs, Clock clock) {
        try {
            ArchiveSkeleton.create(site);
            CommitLog log = logs.apply(site);
            new Staging(log).recover();
            return new Archive(log, clock);
        } catch (IOException e) {
            throw site.writeFailure(e);
        }
    }

    public ArchiveSite site() {
        return log.site();
    }

    public Path directory() {
        return site().localFolder().orElseThrow();
    }

    /** A new reader of this archive, which the caller closes. DuckDB starts with its first query. */
    public Database openDatabase() {
        return new Database(log, clock);
    }

    /** The topic id tells a recreated topic from the old one, whose offsets it reuses. */
    public PartitionWriter writer(Topic topic, String topicId, int partition) {
        return new PartitionWriter(log, clock, counters, new Source(topic, topicId, partition));
    }

    /** The first offset that is not archived: 0 for a partition that was never written. */
    public long archivedOffset(Topic topic, String topicId, int partition) {
        return log.refresh().nextOffset(new Source(topic, topicId, partition).key());
    }

    /** Whether events 0 to lastSeq, a whole final summary of them and its judgement are committed. Cheap to poll. */
    public boolean isSettled(String runId, long lastSeq) {
        return Identities.isSettled(log.refresh(), runId, lastSeq);
    }

    /** Whether this version's whole summary and its RunJudged are committed. Cheap, and does not start DuckDB. */
    public boolean isJudged(String runId, long version) {
        return Identities.isJudged(log.refresh(), runId, version);
    }

    /** Records what a person did about some alerts. Only a mute has an end; null means for good. */
    public void recordAlertAction(
            List<String> alertIds, AlertAction action, @Nullable Instant until, @Nullable String note) {
        commitForEach(
                alertIds,
                (batch, id, now) ->
                        batch.add(StoredTable.ALERT_ACTIONS, now, id, now, action, until, note, log.commits()));
    }

    /** Leaves the alerts' states alone. A null leaves an owner or a bug as it is, and an empty text takes it away. */
    public void recordAlertNote(
            List<String> alertIds, @Nullable String note, @Nullable String owner, @Nullable String bug) {
        commitForEach(
                alertIds,
                (batch, id, now) -> batch.add(StoredTable.ALERT_NOTES, now, id, now, note, owner, bug, log.commits()));
    }

    private interface AlertRow {
        void add(Batch batch, String alertId, Instant now) throws IOException;
    }

    private void commitForEach(List<String> alertIds, AlertRow row) {
        try {
            boolean committed = alertIds.isEmpty();
            while (!committed) {
                Instant now = clock.instant();
                try (Batch batch = new Batch(log, now)) {
                    for (String alertId : alertIds) {
                        row.add(batch, alertId, now);
                    }
                    committed = batch.commit();
                }
            }
        } catch (IOException e) {
            throw log.site().writeFailure(e);
        }
    }

    /** The names of the files that hold alerts and what people did about them. Cheap to poll for a change. */
    public Set<String> alertFiles() {
        Set<String> tables = Set.of(Names.of(StoredTable.ALERT_VERSIONS), Names.of(StoredTable.ALERT_ACTIONS));
        return log.poll().files().stream()
                .filter(file -> tables.contains(file.table()))
                .map(DataFile::name)
                .collect(Collectors.toSet());
    }

    /** The commits that this process has made or read. It asks the store nothing. */
    public long knownCommits() {
        return log.commits();
    }

    public Edition latestEdition() {
        return new Edition(log.refresh(), clock);
    }

    /** Fails if the store does not answer. Of a bucket it asks nothing, if it has answered in the last seconds. */
    public void poll() {
        log.poll();
    }

    public AmendmentLog amendments() {
        return new AmendmentLog(log, clock);
    }

    public RejectLog rejects() {
        return new RejectLog(log, clock);
    }

    public int dataFiles() {
        return log.refresh().files().size();
    }

    /** Merges and orders files, and clears leftovers. With nothing to do it is quick, and does not start DuckDB. */
    public void compact() {
        compact(() -> false);
    }

    /** Returns early once it is told to stop, and leaves the rest to the next call. */
    public void compact(BooleanSupplier stopping) {
        try {
            new Staging(log).sweep(clock.instant().minus(Staging.LIFETIME));
            // A plan follows from the commits and the day alone.
            String state = log.poll().commits() + " " + LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
            if (!state.equals(compactedState) && !new Compaction(log, clock, stopping).run()) {
                compactedState = state;
            }
        } catch (IOException e) {
            throw log.site().writeFailure(e);
        }
    }

    /** Drops what the retention names. Its records stay known, so a resend does not bring them back. */
    public List<Retention.Dropped> prune(Retention retention) {
        return prune(retention, () -> false);
    }

    /** Throws a CancellationException between two files, once it is told to stop. */
    public List<Retention.Dropped> prune(Retention retention, BooleanSupplier stopping) {
        try {
            new Staging(log).sweep(clock.instant().minus(Staging.LIFETIME));
            return new Pruner(log, clock, retention, false, stopping).run();
        } catch (IOException e) {
            throw log.site().writeFailure(e);
        }
    }

    public ArchiveCounters counters() {
        return counters;
    }
}
