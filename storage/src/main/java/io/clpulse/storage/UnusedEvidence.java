package io.clpulse.storage;

import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.EvidenceStore;
import io.clpulse.storage.commit.Staging;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The evidence that only old, removed or pruned branch runs gave. */
final class UnusedEvidence {
    private static final Sql USE = Sql.load(UnusedEvidence.class, "evidence-use.sql");

    private final Prunings prunings;
    private final @Nullable LocalDate firstDayKept;
    private final ArchiveSite site;
    private final EvidenceStore store;
    private final Instant committedBefore;
    private final Map<String, String> lastDays = new HashMap<>();
    private final List<EvidenceStore.Stored> entries = new ArrayList<>();

    /** @param firstDayKept null to take only what the branch runs gave */
    UnusedEvidence(CommitLog log, @Nullable LocalDate firstDayKept, Set<String> branchRuns) throws IOException {
        this.firstDayKept = firstDayKept;
        prunings = new Prunings(log);
        site = log.site();
        store = new EvidenceStore(site);
        // Taken before the query: what a batch stores or renews from then on may have no row yet.
        committedBefore = new Staging(log).startOfOpenChanges();
        entries.addAll(store.storedBefore(committedBefore));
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
                        } else if (firstDayKept != null || row.flag("of_pruned_run")) {
                            lastDays.put(row.text("hash"), row.text("last_day"));
                        }
                    },
                    firstDayKept == null
                            ? null
                            : firstDayKept.atStartOfDay(ZoneOffset.UTC).toInstant(),
                    branchRuns);
        }
        entries.removeIf(
                entry -> firstDayKept == null ? !lastDays.containsKey(entry.hash()) : kept.contains(entry.hash()));
    }

    Optional<Retention.Dropped> totals() {
        return totals(entries);
    }

    Optional<Retention.Dropped> delete(Clock clock) throws IOException {
        if (firstDayKept != null && !entries.isEmpty()) {
            prunings.recordEvidence(firstDayKept, clock);
        }
        List<EvidenceStore.Stored> deleted = Collections.synchronizedList(new ArrayList<>());
        site.each(entries, entry -> {
            if (store.deleteUnlessRenewed(entry, committedBefore)) {
                deleted.add(entry);
            }
        });
        return totals(deleted);
    }

    private Optional<Retention.Dropped> totals(List<EvidenceStore.Stored> gone) {
        long days = gone.stream()
                .map(entry -> lastDays.get(entry.hash()))
                .filter(Objects::nonNull)
                .distinct()
                .count();
        long bytes = gone.stream().mapToLong(EvidenceStore.Stored::bytes).sum();
        return gone.isEmpty()
                ? Optional.empty()
                : Optional.of(new Retention.Dropped(Retention.EVIDENCE, days, gone.size(), bytes));
    }
}
