package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.query.gate.Receipts;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Those who wait until a run is judged and archived, whichever process does that. */
final class Settlements {
    private static final Duration BUCKET_INTERVAL = Duration.ofMillis(100);

    private final Archive archive;
    private final Database database;
    private final Receipts receipts;
    private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();

    Settlements(Archive archive, Database database) {
        this.archive = archive;
        this.database = database;
        this.receipts = new Receipts(database);
    }

    Optional<Receipt> find(String runId, long lastSeq) {
        return database.asOneRead(
                () -> archive.isSettled(runId, lastSeq) ? receipts.find(runId, lastSeq) : Optional.empty());
    }

    /** Between two checks, each of which costs a request on a bucket while anybody waits. */
    Duration interval() {
        return archive.site().isRemote() ? BUCKET_INTERVAL : Duration.ZERO;
    }

    CompletableFuture<Receipt> await(String runId, long lastSeq) {
        Waiter waiter = new Waiter(runId, lastSeq, new CompletableFuture<>());
        waiters.add(waiter);
        return waiter.answer();
    }

    /** Answers those whose runs have settled, and forgets those who gave up. */
    void check() {
        database.asOneRead(() -> {
            for (Waiter waiter : waiters) {
                if (!waiter.answer().isDone()) {
                    find(waiter.runId(), waiter.lastSeq()).ifPresent(waiter.answer()::complete);
                }
            }
            return waiters.removeIf(waiter -> waiter.answer().isDone());
        });
    }

    private record Waiter(String runId, long lastSeq, CompletableFuture<Receipt> answer) {}
}
