package io.clpulse.iceberg;

import static java.util.stream.Collectors.toSet;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Edition;
import io.clpulse.storage.store.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;

/**
 * Gives one table the parts that it must have, in one commit. The names of its files tell which it has, so a round needs
 * to know nothing of the one before, or of other followers.
 */
final class TableKeeper {
    /** How long a snapshot stays after the next has replaced it, and so how long a reader may take. */
    static final Duration RETENTION = Duration.ofHours(1);

    private final FollowedTable table;
    private final Archive archive;
    private final TableHome home;
    private final StoreFileIo io;
    private final Schema schema;
    private final Set<String> emptyParts = new HashSet<>();
    private @Nullable Set<String> keptParts;
    private @Nullable PartWriter writer;
    private Instant nextUpkeep = Instant.MIN;
    private boolean hasLeftovers;
    private boolean wasInPlace;

    TableKeeper(FollowedTable table, Archive archive, TableHome home, StoreFileIo io, Edition edition) {
        this.table = table;
        this.archive = archive;
        this.home = home;
        this.io = io;
        this.schema = ViewSchema.of(table, edition);
    }

    boolean awaitsUpkeep(Instant now) {
        return hasLeftovers && !now.isBefore(nextUpkeep);
    }

    void follow(Edition edition, List<TablePart> parts, Instant now, BooleanSupplier stopping) throws IOException {
        Set<String> wanted = parts.stream().map(TablePart::key).collect(toSet());
        boolean upkeep = !now.isBefore(nextUpkeep);
        if (!upkeep && wanted.equals(keptParts)) {
            return;
        }
        keptParts = null;
        emptyParts.retainAll(wanted);
        TableHome.Loaded base = home.load(table.tableName(), folder -> TableDraft.blank(table, schema, folder, io));
        TableDraft draft = begin(base, edition);
        List<String> listed = upkeep ? list(base) : List.of();
        Set<String> present = listed.stream().map(io::location).collect(toSet());
        reconcile(draft, edition, parts, file -> !upkeep || present.contains(file.location()), stopping);
        draft.expireReplacedBefore(now.minus(RETENTION));
        if (!draft.current().changes().isEmpty()) {
            base.commit(draft.current());
        }
        writer = null;
        wasInPlace = true;
        keptParts = wanted;
        hasLeftovers |= draft.snapshots().size() > 1;
        if (upkeep) {
            if (!base.wasHidden()) {
                sweep(draft, listed);
            }
            hasLeftovers = base.wasHidden() || draft.snapshots().size() > 1;
            nextUpkeep = now.plus(TableFollower.UPKEEP_INTERVAL);
        } else if (base.wasHidden()) {
            hasLeftovers = true;
            nextUpkeep = now.plus(TableFollower.UPKEEP_INTERVAL);
        }
    }

    private TableDraft begin(TableHome.Loaded base, Edition edition) {
        TableDraft draft = new TableDraft(base, io);
        // Only in an archive that was restored is a table ahead of the log itself.
        if (draft.commits() > edition.commits() && archive.latestEdition().commits() > edition.commits()) {
            throw new Edition.Outdated();
        }
        if (!draft.isInPlace() && wasInPlace) {
            throw new EnvironmentException(
                    "another process keeps them under the name %s; give every process the same path to the archive"
                            .formatted(base.metadata().property(TableDraft.ARCHIVE_PROPERTY, "")));
        }
        if (!draft.isInPlace()) {
            draft.startOver();
        }
        draft.widenTo(schema);
        return draft;
    }

    private List<String> list(TableHome.Loaded base) throws IOException {
        io.forget();
        return archive.site().store().list(base.folder()).stream()
                .map(ObjectStore.Entry::key)
                .toList();
    }

    private void reconcile(
            TableDraft draft,
            Edition edition,
            List<TablePart> parts,
            Predicate<DataFile> exists,
            BooleanSupplier stopping)
            throws IOException {
        int columns = schema.idToName().size();
        Set<String> lacking = new HashSet<>();
        parts.forEach(part -> lacking.add(part.key()));
        List<DataFile> removed = new ArrayList<>();
        for (DataFile file : heldFiles(draft)) {
            Optional<String> part = TableFiles.partOf(file.location(), columns);
            if (part.isEmpty() || !exists.test(file) || !lacking.remove(part.get())) {
                removed.add(file);
            }
        }
        lacking.removeAll(emptyParts);
        if (writer == null || !writer.isFor(draft)) {
            writer = new PartWriter(archive.site(), io, draft, columns);
        }
        Map<String, Optional<DataFile>> stored = writer.store(
                parts.stream().filter(part -> lacking.contains(part.key())).toList(), edition, stopping);
        List<DataFile> added = new ArrayList<>();
        for (String key : lacking) {
            stored.getOrDefault(key, Optional.empty()).ifPresentOrElse(added::add, () -> emptyParts.add(key));
        }
        if (!removed.isEmpty() || !added.isEmpty() || draft.current().currentSnapshot() == null) {
            draft.replace(removed, added, edition.commits());
        }
    }

    private static List<DataFile> heldFiles(TableDraft draft) throws IOException {
        Snapshot current = draft.current().currentSnapshot();
        try {
            return current == null ? List.of() : draft.dataFiles(current);
        } catch (NotFoundException e) {
            // A catalog outlives the manifests of an archive that was restored from a backup.
            draft.startOver();
            return List.of();
        }
    }

    /** A file that has left the table never returns, so one from before the oldest snapshot is in that or in none. */
    private void sweep(TableDraft draft, List<String> listed) throws IOException {
        Snapshot oldest = draft.snapshots().get(0);
        Set<String> needed = new HashSet<>();
        try {
            for (Snapshot snapshot : List.of(oldest, draft.current().currentSnapshot())) {
                needed.add(snapshot.manifestListLocation());
                snapshot.allManifests(io).forEach(manifest -> needed.add(manifest.path()));
                draft.dataFiles(snapshot).forEach(file -> needed.add(file.location()));
            }
        } catch (NotFoundException e) {
            // Another follower has swept further.
            return;
        }
        archive.site()
                .each(
                        listed.stream()
                                .filter(key -> TableFiles.wasMadeUpTo(key, oldest.sequenceNumber()))
                                .filter(key -> !needed.contains(io.location(key)))
                                .toList(),
                        archive.site().store()::delete);
    }
}
