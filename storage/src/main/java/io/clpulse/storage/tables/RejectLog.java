package io.clpulse.storage.tables;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.Ranges;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an archive keeps so that no record of another release is lost. What this reads does not start DuckDB. */
public final class RejectLog {
    private final CommitLog log;
    private final Clock clock;

    public RejectLog(CommitLog log, Clock clock) {
        this.log = log;
        this.clock = clock;
    }

    /** The caller closes it. */
    public TakeUp startTakeUp() {
        return new TakeUp(log, clock);
    }

    /** Changes whenever a later release's schema is stored. It is 0 while there is none. */
    public long laterSchemasStamp() {
        Ranges stored = log.refresh().held(Identities.LATER_SCHEMAS);
        long stamp = 0;
        for (long next = stored.ceiling(0); next >= 0; next = stored.ceiling(next + 1)) {
            stamp ^= next;
        }
        return stamp;
    }

    /** The seq up to which the run's events were archived without a hole, or -1. */
    public long wholeUpTo(String runId) {
        Ranges events = log.refresh().held(Identities.events(runId));
        long whole = -1;
        for (long beyond = events.highest() + 1; beyond - whole > 1; ) {
            long middle = whole + (beyond - whole) / 2;
            if (events.covers(0, middle)) {
                whole = middle;
            } else {
                beyond = middle;
            }
        }
        return whole;
    }

    /** Stores the value's schema with it if that is a later release's, so that it outlives the topic's retention. */
    static void keepSchemaOf(Batch batch, byte @Nullable [] value) throws IOException {
        long fingerprint = Codec.fingerprintOf(value);
        Optional<String> json = WriterSchemas.jsonOfLearned(fingerprint);
        if (json.isPresent() && batch.claim(Identities.LATER_SCHEMAS).takeIfFree((fingerprint >>> 2) + 1)) {
            Instant now = batch.began();
            batch.add(StoredTable.LATER_SCHEMAS, now, now, "%016x".formatted(fingerprint), json.get());
        }
    }
}
