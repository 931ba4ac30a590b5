package io.clpulse.storage;

import io.clpulse.storage.commit.CommitLog;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.TreeSet;

/** The evidence that an archive must hold: what a run sent whole, and no pruning can have taken. */
final class GivenEvidence {
    private static final Sql GIVEN = Sql.load(GivenEvidence.class, "evidence-given.sql");

    private GivenEvidence() {}

    static Set<String> hashes(CommitLog log) {
        Prunings prunings = new Prunings(log.refresh());
        Set<String> hashes = new TreeSet<>();
        try (Database database = new Database(log, Clock.systemUTC())) {
            database.forEach(
                    GIVEN,
                    row -> {
                        if (!prunings.reached(row.text("run_id"), Prunings.Extent.BRANCH_RUN_BEGUN)) {
                            hashes.add(row.text("hash"));
                        }
                    },
                    prunings.firstDayOfEvidence().atStartOfDay(ZoneOffset.UTC).toInstant());
        }
        return hashes;
    }
}
