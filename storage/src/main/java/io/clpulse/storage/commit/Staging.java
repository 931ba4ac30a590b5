package io.clpulse.storage.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.clpulse.storage.store.ObjectStore.Entry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Makes the Hive folders follow the log, and clears what is staged. Every step can be repeated, by any process. Clocks
 * decide only when things are cleared, never whether that is safe.
 */
public final class Staging {
    /** How long a file keeps its staged name, and so how long a change may take. */
    public static final Duration LIFETIME = Duration.ofMinutes(10);

    static final String DRAFT = ".draft";
    static final String TRASH = ".trash";
    static final String ABANDONED = ".abandoned";

    private final CommitLog log;
    private final ArchiveSite site;

    public Staging(CommitLog log) {
        this.log = log;
        this.site = log.site();
    }

    /** Finishes the commits of processes that died before they had published them. */
    public void recover() throws IOException {
        recover(site.fencing().staged());
    }

    /** When the oldest change began that may yet commit; now if there is none. By the clock that dates the objects. */
    public Instant startOfOpenChanges() throws IOException {
        Instant now = site.fencing().now();
        return site.fencing().staged().stream()
                .filter(entry -> entry.key().endsWith(DRAFT))
                .map(site.fencing()::startOf)
                .reduce(now, (first, second) -> first.isBefore(second) ? first : second);
    }

    /** The names of the files that a commit has yet to take into the tables' folders, or out of them. */
    public Set<String> beingPublished() throws IOException {
        return drafts(site.fencing().staged()).stream()
                .flatMap(draft -> Stream.concat(draft.added().stream(), draft.removed().stream()))
                .map(DataFile::name)
                .collect(toSet());
    }

    /** Deletes what was staged before the given time. Changes that old can no longer commit. */
    public void sweep(Instant before) throws IOException {
        site.local().trim();
        List<Entry> staged = site.fencing().staged();
        List<Entry> old = staged.stream()
                .filter(entry -> entry.modified().isBefore(before))
                .toList();
        if (old.isEmpty()) {
            recover(staged);
        } else {
            List<String> keys = site.fencing().cancel(log, old);
            recover();
            log.lookAgain();
            site.each(keys, this::clear);
        }
        withdrawLateCopies(staged);
        // A large upload may outlast its change, which is then cancelled anyway.
        site.store().abortWritesBefore(before.minus(Duration.ofHours(1)));
    }

    /**
     * Frees the space of a file that is not live and never will be. A process that slept may yet publish it and die, so
     * its staged name goes first, and becomes a reminder until the published one is gone too.
     */
    public void discard(DataFile file) throws IOException {
        String reminder = Keys.staged(file) + TRASH;
        site.fencing().retract(Keys.staged(file), reminder);
        site.store().delete(Keys.published(file));
        site.store().delete(reminder);
        site.local().forget(file.name());
    }

    /** Takes the manifest's live files into the Hive folders and the others out. The log must have reached it. */
    void publish(Manifest manifest) throws IOException {
        publish(manifest.added(), manifest.removed());
    }

    private void publish(List<DataFile> added, List<DataFile> removed) throws IOException {
        List<DataFile> live = added.stream().filter(log::isLive).toList();
        // It fails for one that is published already: a live file loses its staged name only after that.
        site.each(live, file -> site.store().copy(Keys.staged(file), Keys.published(file)));
        if (!live.isEmpty()) {
            // A compaction elsewhere may have replaced a file just before we published it.
            log.lookAgain();
        }
        List<DataFile> gone = Stream.concat(live.stream(), removed.stream())
                .filter(file -> !log.isLive(file))
                .toList();
        site.each(gone, file -> site.store().delete(Keys.published(file)));
    }

    /** A copy that was under way when its process died can publish a file again after a compaction has replaced it. */
    private void withdrawLateCopies(List<Entry> staged) throws IOException {
        List<DataFile> suspects = staged.stream()
                .flatMap(entry -> Keys.stagedAt(entry.key()).stream())
                .filter(file -> !log.isLive(file))
                .toList();
        Set<String> published = ConcurrentHashMap.newKeySet();
        site.each(
                suspects.stream()
                        .map(file -> Keys.partition(file.table(), file.date()))
                        .collect(toSet()),
                folder -> site.store().list(folder).forEach(entry -> published.add(entry.key())));
        List<DataFile> shown = suspects.stream()
                .filter(file -> published.contains(Keys.published(file)))
                .toList();
        if (shown.isEmpty()) {
            return;
        }
        // Only a committed file is published, so one that is not live after this look never will be.
        log.lookAgain();
        List<DataFile> replaced =
                shown.stream().filter(file -> !log.isLive(file)).toList();
        // What replaced them shows first.
        recover();
        site.each(replaced, file -> site.store().delete(Keys.published(file)));
    }

    private void clear(String key) throws IOException {
        DataFile file = Keys.stagedAt(key).orElse(null);
        if (file != null && log.isLive(file)) {
            if (!site.holds(Keys.published(file))) {
                publish(List.of(file), List.of());
            }
            site.fencing().sync(Keys.partition(file.table(), file.date()));
            site.fencing().sync(file.table());
        } else if (file != null) {
            discard(file);
        }
        site.store().delete(key);
    }

    /** Publishing a draft that never committed does nothing. */
    private void recover(List<Entry> staged) throws IOException {
        List<Manifest> drafts = drafts(staged);
        if (!drafts.isEmpty()) {
            log.lookAgain();
            site.each(drafts, this::publish);
        }
    }

    private List<Manifest> drafts(List<Entry> staged) throws IOException {
        List<Entry> entries = staged.stream()
                .filter(entry -> entry.key().endsWith(DRAFT) || entry.key().endsWith(ABANDONED))
                .toList();
        List<Manifest> drafts = Collections.synchronizedList(new ArrayList<>());
        site.each(entries, entry -> {
            // A draft is gone once its commit is over.
            site.store()
                    .readIfHeld(entry.key())
                    .map(draft -> new String(draft, UTF_8))
                    .filter(Manifest::isWhole)
                    .map(Manifest::parse)
                    .ifPresent(drafts::add);
        });
        return drafts;
    }
}
