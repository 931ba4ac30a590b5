package io.clpulse.storage.commit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** An archive's log as it stood when it was opened, for those who check or copy all of it. One thread uses it. */
public final class WholeLog {
    private final CommitLog log;

    public WholeLog(Folder folder) {
        log = CommitLog.open(folder);
    }

    public static boolean exists(Folder folder) throws IOException {
        return Files.isDirectory(folder.manifests())
                && !Folder.list(folder.manifests()).isEmpty();
    }

    /** The names of the files that a commit has yet to take into the tables' folders, or out of them. */
    public static Set<String> beingPublished(Folder folder) throws IOException {
        Set<String> names = new HashSet<>();
        for (Path entry : Files.isDirectory(folder.staging()) ? Folder.list(folder.staging()) : List.<Path>of()) {
            String name = entry.getFileName().toString();
            try {
                String text =
                        name.endsWith(Staging.DRAFT) || name.endsWith(".abandoned") ? Files.readString(entry) : "";
                if (Manifest.isWhole(text)) {
                    Manifest draft = Manifest.parse(text);
                    Stream.concat(draft.added().stream(), draft.removed().stream())
                            .forEach(file -> names.add(file.name()));
                }
            } catch (NoSuchFileException e) {
                // Its commit is over.
            }
        }
        return names;
    }

    public long commits() {
        return log.commits();
    }

    public List<DataFile> files() {
        return log.files();
    }

    /** Whether every line of the record of identities can be read, and found again by its key. */
    public boolean hasSoundIdentities() {
        try {
            return knowsRecordsOf(this);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return false;
        }
    }

    /** Whether this can be a later state of the other. Identities outlast compaction and pruning. */
    public boolean continues(WholeLog other) {
        return commits() >= other.commits() && knowsRecordsOf(other);
    }

    /**
     * Makes this the state of another archive, in one step. It keeps the number of commits, by which alert actions are
     * ordered.
     */
    public void checkpointIn(Folder target) throws IOException {
        Files.createDirectories(target.manifests());
        new Generation(target, commits()).create(log.contents());
        for (Path entry : Folder.list(target.manifests())) {
            String name = entry.getFileName().toString();
            if (name.matches("\\d{1,18}") && Long.parseLong(name) < commits()) {
                new Generation(target, Long.parseLong(name)).retire();
            }
        }
    }

    private boolean knowsRecordsOf(WholeLog other) {
        List<String> unknown = new ArrayList<>();
        other.log.contents().identities().forEach((key, numbers) -> {
            Ranges held = log.contents().identities().get(key);
            String before = held.toString();
            held.addAll(numbers);
            if (!held.toString().equals(before)) {
                unknown.add(key);
            }
        });
        return unknown.isEmpty();
    }
}
