package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.query.gate.Receipts;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Those who wait until a run is judged and archived, whichever process does that. */
final class Settlements {
    private final Archive archive;
    private final Receipts receipts;
    private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();

    Settlements(Archive archive, Database database) {
        this.archive = archive;
        this.receipts = new Receipts(database);
    }

    Optional<Receipt> find(String runId, long lastSeq) {
        return archive.isSettled(runId, lastSeq) ? receipts.find(runId, lastSeq) : Optional.empty();
    }

    CompletableFuture<Receipt> await(String runId, long lastSeq) {
        Waiter waiter = new Waiter(runId, lastSeq, new CompletableFuture<>());
        waiters.add(waiter);
        return waiter.answer();
    }

    /** Answers those whose runs have settled, and forgets those who gave up. */
    void check() {
        for (Waiter waiter : waiters) {
            if (!waiter.answer().isDone()) {
                find(waiter.runId(), waiter.lastSeq()).ifPresent(waiter.answer()::complete);
            }
        }
        waiters.removeIf(waiter -> waiter.answer().isDone());
    }

    private record Waiter(String runId, long lastSeq, CompletableFuture<Receipt> answer) {}
}
