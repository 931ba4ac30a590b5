package io.clpulse.storage;

import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.EvidenceStore;
import io.clpulse.storage.commit.Staging;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The evidence that only old or removed runs gave. */
final class UnusedEvidence {
    private static final Sql USE = Sql.load(UnusedEvidence.class, "evidence-use.sql");

    private final EvidenceStore store;
    private final Instant committedBefore;
    private final Map<String, String> lastDays = new HashMap<>();
    private final List<EvidenceStore.Entry> entries = new ArrayList<>();

    UnusedEvidence(CommitLog log, LocalDate firstDayKept) throws IOException {
        store = new EvidenceStore(log.folder());
        // Taken before the query: what a batch stores or renews from then on may have no row yet.
        committedBefore = new Staging(log).startOfOpenChanges(Instant.now());
        entries.addAll(store.entriesBefore(committedBefore));
        if (entries.isEmpty()) {
            return;
        }
        Set<String> kept = new HashSet<>();
        try (Database database = new Database(log, Clock.systemUTC())) {
            database.forEach(
                    USE,
                    row -> {
                        if (row.flag("kept")) {
                            kept.add(row.text("hash"));
                        } else {
                            lastDays.put(row.text("hash"), row.text("last_day"));
                        }
                    },
                    firstDayKept.atStartOfDay(ZoneOffset.UTC).toInstant());
        }
        entries.removeIf(entry -> kept.contains(entry.hash()));
    }

    Optional<Retention.Dropped> totals() {
        return totals(entries);
    }

    Optional<Retention.Dropped> delete() throws IOException {
        List<EvidenceStore.Entry> deleted = new ArrayList<>();
        for (EvidenceStore.Entry entry : entries) {
            if (store.deleteUnlessRenewed(entry, committedBefore)) {
                deleted.add(entry);
            }
        }
        return totals(deleted);
    }

    private Optional<Retention.Dropped> totals(List<EvidenceStore.Entry> gone) {
        long days = gone.stream()
                .map(entry -> lastDays.get(entry.hash()))
                .filter(Objects::nonNull)
                .distinct()
                .count();
        long bytes = gone.stream().mapToLong(EvidenceStore.Entry::bytes).sum();
        return gone.isEmpty()
                ? Optional.empty()
                : Optional.of(new Retention.Dropped(Retention.EVIDENCE, days, gone.size(), bytes));
    }
}
