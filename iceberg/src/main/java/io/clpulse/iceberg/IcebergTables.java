package io.clpulse.iceberg;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import io.clpulse.storage.Archive;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes an archive's Iceberg tables follow its commit log. Any number of processes may do so at once, and any may die
 * at any step. Iceberg's classes are not loaded until there are tables to keep.
 */
public final class IcebergTables implements AutoCloseable {
    /** How often a running pipeline follows. */
    public static final Duration INTERVAL = Duration.ofSeconds(10);

    static final String FOLDER = "_iceberg";
    static final String NAMESPACE = "clpulse";
    private static final Duration LONGEST_FINISH = Duration.ofSeconds(45);

    private final Archive archive;
    private final IcebergSettings settings;
    private final Clock clock;
    private @Nullable TableFollower inArchive;
    private @Nullable TableFollower inCatalog;
    private volatile long followedCommits = -1;
    private volatile Instant followedAt;

    public IcebergTables(Archive archive, IcebergSettings settings, Clock clock) {
        this.archive = archive;
        this.settings = settings;
        this.clock = clock;
        this.followedAt = clock.instant();
    }

    /** For a command that has written: brings the tables that the archive has up to date, or says why it could not. */
    public static Optional<String> catchUp(Archive archive) {
        try (IcebergTables tables = new IcebergTables(archive, IcebergSettings.EXISTING, Clock.systemUTC())) {
            return tables.finish();
        }
    }

    /**
     * Brings the tables up to the last commit that this process knows of, or a later one. With nothing to do, it asks
     * the store nothing. Once told to stop, it leaves the rest to the next call.
     */
    public synchronized void follow(BooleanSupplier stopping) {
        follow(settings.inArchive(), settings.rest().isPresent(), stopping);
    }

    /** A last round, which creates no table and gives up in time. Returns why the tables stay behind, if they do. */
    public synchronized Optional<String> finish() {
        Instant deadline = clock.instant().plus(LONGEST_FINISH);
        try {
            return follow(false, inCatalog != null, () -> clock.instant().isAfter(deadline))
                    ? Optional.empty()
                    : Optional.of("the Iceberg tables are still behind; 'clpulse compact' brings them up to date");
        } catch (EnvironmentException e) {
            return Optional.of(Problems.reason(e));
        }
    }

    /** For how long the tables may have lacked a commit that this process knows of. It does not block. */
    public Duration lag() {
        return followedCommits == archive.knownCommits()
                ? Duration.ZERO
                : Duration.between(followedAt, clock.instant());
    }

    @Override
    public synchronized void close() {
        if (inCatalog != null) {
            inCatalog.close();
        }
    }

    /** False when it was stopped. */
    private boolean follow(boolean create, boolean rest, BooleanSupplier stopping) {
        Instant start = clock.instant();
        long commits = archive.knownCommits();
        try {
            if (commits != followedCommits && !create && !exist()) {
                inArchive = null;
            } else if (inArchive == null && (create || commits != followedCommits)) {
                inArchive = TableFollower.inArchive(archive, clock);
            }
            if (rest && inCatalog == null) {
                inCatalog = TableFollower.inCatalog(archive, settings.rest().orElseThrow(), clock);
            }
            try {
                if (inArchive != null) {
                    inArchive.follow(stopping);
                }
            } finally {
                if (inCatalog != null) {
                    inCatalog.follow(stopping);
                }
            }
        } catch (CancellationException e) {
            return false;
        } catch (IOException | RuntimeException | LinkageError e) {
            throw new EnvironmentException(
                    "cannot bring the Iceberg tables of %s up to date: %s"
                            .formatted(archive.site().address(), Problems.reason(e)),
                    e);
        }
        followedAt = start;
        followedCommits = commits;
        return true;
    }

    private boolean exist() throws IOException {
        return archive.site().store().folders(FOLDER).contains(NAMESPACE);
    }
}
