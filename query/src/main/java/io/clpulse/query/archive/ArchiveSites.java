package io.clpulse.query.archive;

import io.clpulse.ingest.delivery.ArchivePlace;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.store.BucketAddress;
import io.clpulse.storage.store.BucketStore;
import io.clpulse.storage.store.FileCache;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Leads from the place that the user named to its store. */
public final class ArchiveSites {
    // A process needs one client and one account of its cache, however many of its parts open the bucket.
    private static final Map<DataFolder, ArchiveSite> BUCKETS = new ConcurrentHashMap<>();

    private ArchiveSites() {}

    /** Touches neither the disk nor the network. */
    public static ArchiveSite of(DataFolder folder) {
        return folder.archivePlace() instanceof ArchivePlace.InBucket bucket
                ? BUCKETS.computeIfAbsent(folder, cached -> inBucket(bucket.url(), cached))
                : ArchiveSite.of(folder.archive());
    }

    /** Another archive, which shares the data folder's cache. */
    public static ArchiveSite of(ArchivePlace place, DataFolder folder) {
        return of(new DataFolder(folder.root(), place, folder.cacheBytes()));
    }

    private static ArchiveSite inBucket(String url, DataFolder folder) {
        BucketAddress address;
        try {
            address = BucketAddress.parse(url);
        } catch (IllegalArgumentException e) {
            throw new InputException(String.valueOf(e.getMessage()), e);
        }
        return ArchiveSite.of(
                BucketStore.at(address), new FileCache(folder.cache(), folder.cacheBytes(), Clock.systemUTC()));
    }
}
