package io.clpulse.iceberg;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Edition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.exceptions.CommitFailedException;

/** Decides when the tables of one catalog need a round, and takes each through it. One that fails holds up no other. */
final class TableFollower implements AutoCloseable {
    /** How often a round also expires snapshots, deletes their files, and looks for damage. */
    static final Duration UPKEEP_INTERVAL = Duration.ofMinutes(10);

    private static final int MOST_ATTEMPTS = 10;

    private final Archive archive;
    private final StoreFileIo io;
    private final TableHome home;
    private final Clock clock;
    private final WantedParts wanted = new WantedParts();
    private final Map<FollowedTable, TableKeeper> keepers = new EnumMap<>(FollowedTable.class);
    private long followedCommits = -1;

    private TableFollower(Archive archive, StoreFileIo io, TableHome home, Clock clock) {
        this.archive = archive;
        this.io = io;
        this.home = home;
        this.clock = clock;
    }

    static TableFollower inArchive(Archive archive, Clock clock) throws IOException {
        StoreFileIo io = new StoreFileIo(archive.site());
        return new TableFollower(archive, io, new ArchiveHome(archive.site()), clock);
    }

    static TableFollower inCatalog(Archive archive, IcebergSettings.Rest rest, Clock clock) throws IOException {
        StoreFileIo io = new StoreFileIo(archive.site());
        return new TableFollower(archive, io, new RestHome(rest, io), clock);
    }

    /** @throws CancellationException once it is told to stop */
    void follow(BooleanSupplier stopping) {
        Instant now = clock.instant();
        if (archive.knownCommits() == followedCommits
                && !wanted.hasLapsed(now)
                && keepers.values().stream().noneMatch(keeper -> keeper.awaitsUpkeep(now))) {
            return;
        }
        followedCommits = -1;
        Map<FollowedTable, RuntimeException> failures = new EnumMap<>(FollowedTable.class);
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            Edition edition = archive.latestEdition();
            boolean done = round(edition, failures, stopping);
            if (done && failures.isEmpty()) {
                followedCommits = edition.commits();
                return;
            } else if (done) {
                throw failures.values().iterator().next();
            }
        }
        throw new EnvironmentException(
                "other writers changed the archive or the tables in each of %d attempts".formatted(MOST_ATTEMPTS));
    }

    @Override
    public void close() {
        home.close();
    }

    /** False when it lost a race, and needs another. */
    private boolean round(Edition edition, Map<FollowedTable, RuntimeException> failures, BooleanSupplier stopping) {
        home.connect();
        Set<FollowedTable> tables = EnumSet.allOf(FollowedTable.class);
        tables.removeAll(failures.keySet());
        boolean done = true;
        for (FollowedTable table : tables) {
            if (stopping.getAsBoolean()) {
                throw new CancellationException();
            }
            try {
                keepers.computeIfAbsent(table, key -> new TableKeeper(table, archive, home, io, edition))
                        .follow(edition, wanted.of(table, edition, clock.instant()), clock.instant(), stopping);
            } catch (Edition.Outdated | CommitFailedException e) {
                done = false;
            } catch (CancellationException e) {
                throw e;
            } catch (IOException e) {
                failures.put(table, new UncheckedIOException(e));
            } catch (RuntimeException e) {
                failures.put(table, e);
            }
        }
        return done;
    }
}
