package io.clpulse.query.archive;

import io.clpulse.query.history.KeptWindows;
import io.clpulse.storage.Database;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Keeps the digests up to date between questions. It is run at intervals, and works while nothing else is committed, so
 * that it does not hold up a build that is arriving. An archive that never rests gets a turn each minute.
 */
public final class DigestUpkeep implements Runnable {
    public static final Duration INTERVAL = Duration.ofSeconds(5);
    static final int LONGEST_WAIT_IN_INTERVALS = 12;

    private final LaneDigests digests;
    private final KeptWindows windows;
    private final BooleanSupplier stopping;
    private String seen = "";
    private String done = "";
    private int waited;

    public DigestUpkeep(Database database, BooleanSupplier stopping) {
        this.digests = new LaneDigests(database);
        this.windows = new KeptWindows(database);
        this.stopping = stopping;
    }

    @Override
    public void run() {
        String edition = digests.edition();
        boolean resting = edition.equals(seen);
        seen = edition;
        if (edition.equals(done)) {
            return;
        }
        boolean overdue = ++waited >= LONGEST_WAIT_IN_INTERVALS;
        if (resting || overdue) {
            done = edition;
            waited = overdue ? 0 : waited;
            BooleanSupplier mayGoOn = () -> !stopping.getAsBoolean() && (overdue || edition.equals(digests.edition()));
            digests.update(mayGoOn);
            windows.update(mayGoOn);
            waited = edition.equals(digests.edition()) ? 0 : waited;
        }
    }
}
