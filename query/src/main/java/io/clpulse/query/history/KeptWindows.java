package io.clpulse.query.history;

import io.clpulse.processors.history.HistoryStore.Place;
import io.clpulse.schemas.Lane;
import io.clpulse.storage.Database;
import io.clpulse.storage.DigestStore;
import io.clpulse.storage.KeptAnswers;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the rows that each long lane's window is loaded from, under the stamp of its ended runs. The same code then
 * builds the same window from them without those queries. Under any other stamp they are not found.
 */
public final class KeptWindows {
    /** A shorter lane is read about as quickly from the tables. */
    static final int FEWEST_RUNS = 20;

    private static final Sql STAMPS = Sql.load(KeptWindows.class, "window-stamps.sql");
    /** Whatever another topic held came before, and no topic has this id. */
    private static final Place END = new Place("", 0, 0);

    private final Database database;
    private final DigestStore store;

    private record Stamped(Lane lane, long runs, String stamp) {}

    public KeptWindows(Database database) {
        this.database = database;
        this.store = database.windows();
    }

    /** Stores the windows that are missing, for as long as it may. */
    public void update(BooleanSupplier mayGoOn) {
        List<Stamped> lanes = stamps(null, END).stream()
                .filter(lane -> lane.runs() >= FEWEST_RUNS)
                .toList();
        try {
            store.keepOnly(lanes.stream().map(lane -> lane.lane().key()).toList());
            for (Stamped lane : lanes) {
                if (!store.holds(lane.lane().key(), lane.stamp()) && mayGoOn.getAsBoolean()) {
                    keep(lane);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot store the lanes' windows", e);
        }
    }

    /** The database to load the lane from, as it stood before this place. */
    Database sourceOf(Lane lane, Place before) {
        if (!store.holdsAny(lane.key())) {
            return database;
        }
        return stamps(lane, before).stream()
                .findAny()
                .flatMap(stamped -> store.read(lane.key(), stamped.stamp()))
                .map(parts -> database.with(KeptAnswers.of(parts)))
                .orElse(database);
    }

    /** It takes several queries, so it is kept only if the lane has the same stamp after them. */
    private void keep(Stamped lane) throws IOException {
        KeptAnswers answers = KeptAnswers.gathering();
        ArchivedHistory.loadRuns(database.with(answers), lane.lane(), END, window -> List.of(), List::of);
        if (stamps(lane.lane(), END).contains(lane)) {
            store.write(lane.lane().key(), lane.stamp(), answers.toParts());
        }
    }

    private List<Stamped> stamps(@Nullable Lane lane, Place before) {
        return database.list(
                STAMPS,
                row -> new Stamped(
                        new Lane(row.text("suite"), row.text("device")), row.number("run_count"), row.text("stamp")),
                lane == null ? null : lane.suite(),
                lane == null ? null : lane.device(),
                before.topicId(),
                before.partition(),
                before.offset());
    }
}
