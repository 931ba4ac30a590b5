package io.clpulse.storage.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.clpulse.storage.store.ObjectStore.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * A manifest is never deleted, so its number cannot be taken twice. A change is cancelled by a commit that says so, which
 * its own commit has to read first, however late that comes.
 */
record BucketFencing(ArchiveSite site) implements Fencing {
    private static final String CANCELLED = "cancelled.";
    /** An empty object for each piece of evidence, whose time is that of the piece's last use. */
    private static final String RENEWALS = "_renewals/";

    @Override
    public void announce(String key) throws IOException {
        site.put(key, new byte[0]);
    }

    @Override
    public boolean commit(String key, Path draft) throws IOException {
        return site.store().create(key, draft);
    }

    @Override
    public void sync(String folder) {}

    @Override
    public List<Entry> staged() throws IOException {
        return site.store().list(Keys.STAGING);
    }

    /** A draft comes before its change's files and goes after its commit, so a change without one is over. */
    @Override
    public List<String> cancel(CommitLog log, List<Entry> entries) throws IOException {
        Set<String> open = staged().stream()
                .filter(entry -> entry.key().endsWith(Staging.DRAFT))
                .map(entry -> Keys.changeOf(entry.name()))
                .collect(toSet());
        open.retainAll(
                entries.stream().map(entry -> Keys.changeOf(entry.name())).collect(toSet()));
        for (String change : open) {
            Ranges once = new Ranges();
            once.add(0, 0);
            Manifest manifest =
                    new Manifest(List.of(), List.of(), List.of(), Map.of(Manifest.word(CANCELLED + change), once));
            Path draft = Files.writeString(site.workFile(), manifest.text());
            try {
                // It is refused only when another process has cancelled the change.
                log.commit(manifest, change, draft);
            } finally {
                Files.deleteIfExists(draft);
            }
        }
        return entries.stream().map(Entry::key).toList();
    }

    @Override
    public boolean isCancelled(CommitLog log, String change, Path draft) {
        return !log.held(CANCELLED + change).isEmpty();
    }

    @Override
    public void retract(String key, String reminder) throws IOException {
        if (site.holds(key)) {
            site.put(reminder, new byte[0]);
            site.store().delete(key);
        }
    }

    /** A draft is stored again just before its commit, and a sweep cancels a change that takes longer than this. */
    @Override
    public Instant startOf(Entry draft) {
        return Collections.min(
                List.of(Keys.startOf(draft.name()), draft.modified().minus(Staging.LIFETIME)));
    }

    @Override
    public Instant now() throws IOException {
        String key = Keys.inStaging("probe-" + UUID.randomUUID());
        site.put(key, new byte[0]);
        Entry probe = site.store()
                .find(key)
                .orElseThrow(() -> new NoSuchFileException(site.store().address(key)));
        site.store().delete(key);
        return probe.modified().truncatedTo(ChronoUnit.SECONDS);
    }

    @Override
    public Optional<Entry> renew(String hash, String key) throws IOException {
        site.put(RENEWALS + hash, new byte[0]);
        return site.store().find(key);
    }

    /** The second look decides. The first makes it rare that a piece has to be brought back. */
    @Override
    public boolean deleteUnlessRenewed(EvidenceStore.Stored piece, Instant since) throws IOException {
        if (isRenewed(piece, since)) {
            return false;
        }
        Map<String, String> aside = new HashMap<>();
        for (Entry object : piece.objects()) {
            String spare = Keys.inStaging("whole-" + UUID.randomUUID());
            if (site.store().copy(object.key(), spare)) {
                aside.put(spare, object.key());
            }
        }
        site.each(aside.values(), site.store()::delete);
        boolean renewed = isRenewed(piece, since);
        if (renewed) {
            site.each(aside.entrySet(), spare -> site.store().copy(spare.getKey(), spare.getValue()));
        }
        site.each(aside.keySet(), site.store()::delete);
        return !renewed && !aside.isEmpty();
    }

    @Override
    public void create(Generation generation, Contents contents) throws IOException {
        if (!exists(generation)) {
            Path identities = site.workFile();
            contents.identities().writeTo(identities);
            site.putAndDelete(generation.ledger(), identities);
            site.put(generation.checkpoint(), contents.asManifest().text().getBytes(UTF_8));
            site.put(generation.fence(), new byte[0]);
        }
    }

    @Override
    public boolean exists(Generation generation) throws IOException {
        return site.holds(generation.fence());
    }

    @Override
    public void retire(Generation generation) throws IOException {
        site.store().delete(generation.checkpoint());
        site.store().delete(generation.ledger());
    }

    private boolean isRenewed(EvidenceStore.Stored piece, Instant since) throws IOException {
        return site.store()
                .find(RENEWALS + piece.hash())
                .filter(renewal -> !renewal.modified().isBefore(since))
                .isPresent();
    }
}
