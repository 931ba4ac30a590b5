package io.clpulse.storage.commit;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * The archive's numbered manifests, shared by any number of processes. To commit is to create the next number, which
 * fails if it exists. The methods that read answer as of the last {@link #refresh()}, and never wait for the store.
 */
public final class CommitLog {
    private static final int GENERATION_MANIFESTS = 500;
    private static final int MOST_READ_AHEAD = 32;
    private static final long POLL_NS = TimeUnit.SECONDS.toNanos(5);
    /** After so long without a commit, the next look will probably find none either. */
    private static final long QUIET_NS = TimeUnit.SECONDS.toNanos(15);
    /** In a bucket only a copy into the archive retires a generation unnoticed, and each look costs a request. */
    private static final long LIVENESS_NS = TimeUnit.MINUTES.toNanos(1);

    @SuppressWarnings("ThreadLocalUsage") // A read is of one log, and its entry goes when it ends.
    private final ThreadLocal<Long> readStartNs = new ThreadLocal<>();

    private final ArchiveSite site;
    private final int generationManifests;
    // Held while the store is asked. The state below changes only under both this and the monitor.
    private final Lock asking = new ReentrantLock();
    private Contents contents = new Contents(new IdentityIndex());
    private Generation generation;
    private long next;
    // When the last look began that found the end of the log.
    private volatile long lookedNs = System.nanoTime();
    private long changedNs;
    private long seenLiveNs = System.nanoTime();

    private CommitLog(ArchiveSite site, int generationManifests) {
        this.site = site;
        this.generationManifests = generationManifests;
        this.generation = new Generation(site, 0);
    }

    /** Writes nothing. */
    public static CommitLog open(ArchiveSite site) {
        return open(site, GENERATION_MANIFESTS);
    }

    /** Every process on one archive must use the same generation length. */
    public static CommitLog open(ArchiveSite site, int generationManifests) {
        CommitLog log = new CommitLog(site, generationManifests);
        try {
            log.loadNewestCheckpoint();
            log.catchUpWithoutHoles();
            log.changedNs = System.nanoTime() - QUIET_NS;
        } catch (IOException e) {
            throw site.readFailure(e);
        }
        return log;
    }

    /** Starts an empty log unless there is one. */
    public static void create(ArchiveSite site) throws IOException {
        Generation first = new Generation(site, 0);
        if (!first.exists()) {
            first.create(new Contents(new IdentityIndex()));
        }
    }

    public ArchiveSite site() {
        return site;
    }

    /**
     * Reads what was committed before this call, or before the {@link #asOneRead} that it is part of. With nothing new,
     * that is one request or two system calls.
     */
    public CommitLog refresh() {
        Long startNs = readStartNs.get();
        return startNs == null ? lookAgain() : lookUnlessLookedSince(startNs);
    }

    /** As {@link #refresh()}, also within one read. */
    public CommitLog lookAgain() {
        return lookUnlessLookedSince(System.nanoTime());
    }

    /** For those who keep asking. Of a bucket, it may miss the last 5 s of other processes' commits. */
    public CommitLog poll() {
        return lookUnlessLookedSince(System.nanoTime() - POLL_NS);
    }

    /** Lets this thread's refreshes share one look at a bucket: an outer read's, or else one that begins after now. */
    public <T> T asOneRead(Supplier<T> read) {
        return readStartNs.get() == null ? asOneRead(System.nanoTime(), read) : read.get();
    }

    /** Lets this thread's refreshes share one look at a bucket, which began after this {@link System#nanoTime()}. */
    public <T> T asOneRead(long askedNs, Supplier<T> read) {
        Long outer = readStartNs.get();
        readStartNs.set(askedNs);
        try {
            return read.get();
        } finally {
            if (outer == null) {
                readStartNs.remove();
            } else {
                readStartNs.set(outer);
            }
        }
    }

    /**
     * Within one read, hides the wait for a quiet bucket: it reads what is known while the bucket is asked, and reads
     * again if that brings news.
     */
    public <T> T whileLooking(Supplier<T> read) {
        Long askedNs = readStartNs.get();
        if (askedNs == null || !site.isRemote() || hasLookedSince(askedNs) || !isQuiet()) {
            return read.get();
        }
        long known = commits();
        Transfers look = site.transfers();
        try {
            look.start(() -> lookUnlessLookedSince(askedNs));
            Supplier<T> early = attempt(() -> asOneRead(lookedNs - 1, read));
            look.await();
            return commits() == known ? early.get() : read.get();
        } catch (IOException e) {
            throw site.readFailure(e);
        }
    }

    /** The number of commits so far. */
    public synchronized long commits() {
        return next;
    }

    public synchronized long nextOffset(String partition) {
        return contents.nextOffset(Manifest.word(partition));
    }

    /** A copy of the numbers that are archived under the key. */
    public synchronized Ranges held(String key) {
        return contents.identities().get(Manifest.word(key));
    }

    public synchronized List<DataFile> files() {
        return List.copyOf(contents.files().values());
    }

    public synchronized boolean holdsAll(List<DataFile> files) {
        return files.stream().allMatch(this::isLive);
    }

    /** Only for a log that is not shared between threads. */
    synchronized Contents contents() {
        return contents;
    }

    synchronized boolean isLive(DataFile file) {
        return contents.files().containsKey(file.name());
    }

    /** Commits a manifest that is synced in the draft file. False if it is too late for it. */
    boolean commit(Manifest manifest, String change, Path draft) throws IOException {
        Optional<Generation> holder;
        asking.lock();
        try {
            holder = append(manifest, change, draft);
        } finally {
            asking.unlock();
        }
        if (holder.isPresent()) {
            try {
                site.fencing().sync(holder.get().live());
            } catch (NoSuchFileException e) {
                // Retired already, so a synced checkpoint holds this commit.
            }
        }
        return holder.isPresent();
    }

    private CommitLog lookUnlessLookedSince(long sinceNs) {
        if (hasLookedSince(sinceNs)) {
            return this;
        }
        asking.lock();
        try {
            if (!hasLookedSince(sinceNs)) {
                catchUp(1);
            }
            return this;
        } catch (IOException e) {
            throw site.readFailure(e);
        } finally {
            asking.unlock();
        }
    }

    /** A failure may come from a state that is out of date, so it is kept until that is known. */
    private static <T> Supplier<T> attempt(Supplier<T> read) {
        try {
            T answer = read.get();
            return () -> answer;
        } catch (RuntimeException e) {
            return () -> {
                throw e;
            };
        }
    }

    private synchronized boolean isQuiet() {
        return System.nanoTime() - changedNs > QUIET_NS;
    }

    private boolean hasLookedSince(long sinceNs) {
        return site.isRemote() && lookedNs - sinceNs > 0;
    }

    /** The first try needs no look: if the log has gone on, its number is taken. A refusal counts only after one. */
    private Optional<Generation> append(Manifest manifest, String change, Path draft) throws IOException {
        for (boolean looked = false; ; looked = true) {
            if (!contents.admits(manifest) || site.fencing().isCancelled(this, change, draft)) {
                if (looked) {
                    return Optional.empty();
                }
            } else if (!generationIsFull()) {
                long startNs = System.nanoTime();
                if (site.fencing().commit(generation.manifest(next), draft)) {
                    apply(manifest);
                    lookedNs = startNs;
                    return Optional.of(generation);
                }
            } else if (looked) {
                new Generation(site, next).create(contents);
                new Generation(site, generation.first() - generationManifests).retire();
            }
            catchUp(1);
        }
    }

    private synchronized void apply(Manifest manifest) {
        contents.apply(manifest);
        next++;
        changedNs = System.nanoTime();
    }

    private boolean generationIsFull() {
        return next == generation.first() + generationManifests;
    }

    /** The log ends at the first number that is absent, so a lost manifest would hide all that follow it. */
    private void catchUpWithoutHoles() throws IOException {
        long last = generation.lastManifest();
        catchUp((int) Math.min(generationManifests, Math.max(1, last + 2 - next)));
        if (next <= last) {
            throw new NoSuchFileException(site.store().address(generation.manifest(next)));
        }
    }

    /** It asks for more manifests at once the more it finds. */
    private void catchUp(int expected) throws IOException {
        long startNs = System.nanoTime();
        int wanted = expected;
        while (true) {
            List<Manifest> found = generation.read(next, wanted);
            found.forEach(this::apply);
            if (found.size() == wanted) {
                wanted = Math.min(MOST_READ_AHEAD, 2 * wanted);
            } else if (isSuperseded()) {
                loadNewestCheckpoint();
            } else {
                lookedNs = startNs;
                return;
            }
        }
    }

    private boolean isSuperseded() throws IOException {
        if (generationIsFull()) {
            return new Generation(site, next).exists();
        }
        if (site.isRemote() && System.nanoTime() - seenLiveNs < LIVENESS_NS) {
            return false;
        }
        seenLiveNs = System.nanoTime();
        return !generation.isLive();
    }

    private void loadNewestCheckpoint() throws IOException {
        while (true) {
            Generation newest = Generation.newest(site);
            try {
                start(newest, newest.readCheckpoint());
                return;
            } catch (NoSuchFileException e) {
                if (Generation.newest(site).equals(newest)) {
                    throw e;
                }
            }
        }
    }

    private synchronized void start(Generation newest, Contents checkpoint) {
        contents = checkpoint;
        generation = newest;
        next = newest.first();
    }
}
