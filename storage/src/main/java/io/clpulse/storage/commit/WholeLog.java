package io.clpulse.storage.commit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** An archive's log as it stood when it was opened, for those who check or copy all of it. One thread uses it. */
public final class WholeLog {
    private final CommitLog log;

    public WholeLog(ArchiveSite site) {
        log = CommitLog.open(site);
    }

    public static boolean exists(ArchiveSite site) throws IOException {
        for (Generation generation : Generation.all(site)) {
            if (generation.exists()) {
                return true;
            }
        }
        return false;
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
    public void checkpointIn(ArchiveSite target) throws IOException {
        new Generation(target, commits()).create(log.contents());
        target.each(
                Generation.all(target).stream()
                        .filter(generation -> generation.first() < commits())
                        .toList(),
                Generation::retire);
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
