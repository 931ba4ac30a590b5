package io.clpulse.storage.commit;

import io.clpulse.storage.store.ObjectStore.Entry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The steps that keep a process that slept from doing harm when it wakes. A folder takes them by renaming, as release
 * 0.1.0 expects of one that it shares. A bucket cannot rename, and takes them through the log.
 */
sealed interface Fencing permits FolderFencing, BucketFencing {
    /** Makes an empty draft known to other processes. */
    void announce(String key) throws IOException;

    /** Stores a draft as a manifest. False when the number is taken, or the draft or the generation is gone. */
    boolean commit(String key, Path draft) throws IOException;

    /** Returns once the names in this folder would outlast a power cut. */
    void sync(String folder) throws IOException;

    /** All that is staged, at the top level. */
    List<Entry> staged() throws IOException;

    /** Makes sure that the owners of these entries cannot commit them. Returns the keys that the entries now have. */
    List<String> cancel(CommitLog log, List<Entry> entries) throws IOException;

    /** As of the log's last refresh. */
    boolean isCancelled(CommitLog log, String change, Path draft);

    /** Deletes a key, and leaves a reminder if it held something. */
    void retract(String key, String reminder) throws IOException;

    /** No later than the start of a draft's change, by the clock that dates the objects. */
    Instant startOf(Entry draft);

    /** The present, by that clock. */
    Instant now() throws IOException;

    /** Tells {@link #deleteUnlessRenewed} that a piece of evidence counts, and then returns it if it is stored. */
    Optional<Entry> renew(String hash, String key) throws IOException;

    /** A writer either renews the piece in time, or finds it gone and stores it again. */
    boolean deleteUnlessRenewed(EvidenceStore.Stored piece, Instant since) throws IOException;

    /** Does nothing when another process was first: the checkpoint is the same whoever writes it. */
    void create(Generation generation, Contents contents) throws IOException;

    /** False while its creation is under way. */
    boolean exists(Generation generation) throws IOException;

    /** Frees its space. Nobody can commit under one of its numbers again. */
    void retire(Generation generation) throws IOException;
}
