package io.clpulse.query.archive;

import io.clpulse.query.questions.Scope;
import io.clpulse.schemas.Lane;
import io.clpulse.storage.Database;
import io.clpulse.storage.DigestStore;
import io.clpulse.storage.Sql;
import io.clpulse.storage.tables.StoredTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a digest of each lane, so that a question about a whole lab need not read every window. A digest lies under its
 * lane's stamp, and the list of those stamps under the edition of the tables that it comes from. So neither is found
 * once it is out of date, and while nothing is committed both are found without DuckDB.
 */
public final class LaneDigests {
    private static final Logger LOG = LoggerFactory.getLogger(LaneDigests.class);
    private static final Sql STAMPS = Sql.load(LaneDigests.class, "lane-stamps.sql");
    private static final Sql NAMES = Sql.load(LaneDigests.class, "lane-names.sql");
    private static final List<StoredTable> STAMPED = List.of(
            StoredTable.RUN_VERSIONS, StoredTable.SUMMARY_PARTS, StoredTable.AMENDMENTS, StoredTable.ALERT_VERSIONS);

    /** Raise it when a digest's records change, or the way that a window, a class or a series is worked out. */
    private static final String METHOD = "1 ";

    /** No lane's key, which has two lines. */
    private static final String CATALOG = "lanes";

    /** Threads that need the same digests share the work, and hold one window between them. */
    private static final Lock MAKING = new ReentrantLock(true);

    private final Database database;
    private final DigestStore store;

    private record Stamped(Lane lane, String stamp) {}

    private record Catalog(String edition, List<Stamped> lanes) {}

    public LaneDigests(Database database) {
        this.database = database;
        this.store = database.digests();
    }

    /** It changes whenever a digest may have gone out of date. Cheap to poll. */
    public String edition() {
        return METHOD + store.editionOf(STAMPED);
    }

    /** Makes the digests that are missing, for as long as it may. */
    public void update(BooleanSupplier mayGoOn) {
        Catalog catalog = catalog(Scope.ALL, 1);
        List<String> subjects = new ArrayList<>(List.of(CATALOG));
        catalog.lanes().forEach(lane -> subjects.add(lane.lane().key()));
        try {
            store.keepOnly(subjects);
            for (Stamped lane : catalog.lanes()) {
                if (!holds(lane) && mayGoOn.getAsBoolean()) {
                    make(lane, catalog.edition());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot store the lanes' digests", e);
        }
    }

    /** Every lane in the scope that has a run, by suite and device. */
    List<Lane> lanes(Scope scope) {
        return storedCatalog(edition())
                .map(catalog -> catalog.lanes().stream().map(Stamped::lane).toList())
                .orElseGet(() -> StoredRuns.narrowed(database, scope)
                        .list(NAMES, row -> new Lane(row.text("suite"), row.text("device"))))
                .stream()
                .filter(scope::holds)
                .toList();
    }

    /** Gives each lane in the scope with its digest. Those that are missing are made if there are several lanes. */
    void forEach(Scope scope, BiConsumer<Lane, Optional<LaneDigest>> action) {
        Catalog catalog = catalog(scope, 2);
        List<Stamped> lanes = catalog.lanes().stream()
                .filter(lane -> scope.holds(lane.lane()))
                .toList();
        boolean making = lanes.size() > 1 && store.isWritable();
        for (Stamped lane : lanes) {
            Optional<LaneDigest> digest = stored(lane);
            if (digest.isEmpty() && making) {
                try {
                    digest = Optional.of(make(lane, catalog.edition()));
                } catch (IOException e) {
                    LOG.debug("Cannot store a digest", e);
                    making = false;
                }
            }
            action.accept(lane.lane(), digest);
        }
    }

    /** It may have more lanes than the scope. It is stored if it has at least so many. */
    private Catalog catalog(Scope scope, int fewestLanes) {
        String edition = edition();
        return storedCatalog(edition).orElseGet(() -> {
            Catalog catalog = new Catalog(edition, stamps(scope));
            if (scope.lane().isEmpty() && catalog.lanes().size() >= fewestLanes && edition.equals(edition())) {
                try {
                    store.write(CATALOG, edition, List.of(DigestJson.write(catalog)));
                } catch (IOException e) {
                    LOG.debug("Cannot store the lanes' stamps", e);
                }
            }
            return catalog;
        });
    }

    private Optional<Catalog> storedCatalog(String edition) {
        return store.read(CATALOG, edition).map(parts -> DigestJson.read(parts.get(0), Catalog.class));
    }

    private List<Stamped> stamps(Scope scope) {
        return StoredRuns.narrowed(database, scope)
                .list(
                        STAMPS,
                        row -> new Stamped(
                                new Lane(row.text("suite"), row.text("device")), METHOD + row.text("stamp")));
    }

    private boolean holds(Stamped lane) {
        return store.read(lane.lane().key(), lane.stamp()).isPresent();
    }

    private Optional<LaneDigest> stored(Stamped lane) {
        return store.read(lane.lane().key(), lane.stamp()).map(LaneDigest::fromParts);
    }

    /** It takes several queries, so it is kept only if the lane still has the stamp that it had in this edition. */
    private LaneDigest make(Stamped lane, String edition) throws IOException {
        try {
            MAKING.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the question was given up");
        }
        try {
            Optional<LaneDigest> madeMeanwhile = stored(lane);
            if (madeMeanwhile.isPresent()) {
                return madeMeanwhile.get();
            }
            LaneDigest digest = LaneDigest.of(LaneWindow.of(database, lane.lane()));
            if (edition.equals(edition()) || stamps(Scope.of(lane.lane())).contains(lane)) {
                store.write(lane.lane().key(), lane.stamp(), digest.toParts());
            }
            return digest;
        } finally {
            MAKING.unlock();
        }
    }
}
