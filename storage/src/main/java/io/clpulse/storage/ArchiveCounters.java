package io.clpulse.storage;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** What the writers of one {@link Archive} object have committed since it was opened. */
public final class ArchiveCounters {
    private final AtomicLong records = new AtomicLong();
    private final AtomicLong repeats = new AtomicLong();
    private final AtomicLong rejects = new AtomicLong();
    private final AtomicLong gaps = new AtomicLong();
    private final AtomicLong lostRaces = new AtomicLong();

    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    ArchiveCounters() {}

    /** The listener runs on the writer's thread after each batch, so it must not block. */
    public void onCommit(Runnable listener) {
        listeners.add(listener);
    }

    /** Records read, repeats and rejects included. */
    public long records() {
        return records.get();
    }

    /** Records dropped because the archive held them already. */
    public long repeats() {
        return repeats.get();
    }

    /** Records that went to the rejects table. */
    public long rejects() {
        return rejects.get();
    }

    /** Jumps in a partition's offsets: records that were gone before they were archived. */
    public long gaps() {
        return gaps.get();
    }

    /** Batches dropped because another writer was first. */
    public long lostRaces() {
        return lostRaces.get();
    }

    void committed(long recordCount, long repeatCount, long rejectCount, long gapCount) {
        records.addAndGet(recordCount);
        repeats.addAndGet(repeatCount);
        rejects.addAndGet(rejectCount);
        gaps.addAndGet(gapCount);
        listeners.forEach(Runnable::run);
    }

    void lostRace() {
        lostRaces.incrementAndGet();
    }
}
