package io.clpulse.storage.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Objects below a prefix of an S3 bucket. Nothing is asked of the store before the first use. What the store refuses or
 * leaves unanswered is a {@link BucketException}.
 */
public final class BucketStore implements ObjectStore {
    private static final Logger LOG = LoggerFactory.getLogger(BucketStore.class);
    // Tells a write whose reply was lost from another writer's, which may have the same bytes.
    private static final String WRITE_ID = "clpulse-write";
    private static final Duration ABORT_INTERVAL = Duration.ofHours(1);

    private final BucketAddress address;
    private final BucketLimits limits;
    private final BucketClient client;
    private final MultipartWrites multipart;
    private final AtomicLong nextAbortNs = new AtomicLong(System.nanoTime());

    private record Description(Entry entry, Map<String, String> metadata) {
        boolean isFrom(Map<String, String> write) {
            // Some stores give the name back in other capitals.
            return metadata.entrySet().stream()
                    .anyMatch(field -> field.getKey().equalsIgnoreCase(WRITE_ID)
                            && field.getValue().equals(write.get(WRITE_ID)));
        }
    }

    private interface Write {
        void send(Map<String, String> metadata) throws IOException;
    }

    BucketStore(BucketAddress address, @Nullable BucketEndpoint endpoint, BucketLimits limits) {
        this.address = address;
        this.limits = limits;
        client = new BucketClient(address, endpoint, limits);
        multipart = new MultipartWrites(client, address, limits);
    }

    /** With the endpoint, region and credentials that the AWS SDK's variables and profiles give. */
    public static ObjectStore at(BucketAddress address) {
        return new BucketStore(address, null, BucketLimits.USUAL);
    }

    public static ObjectStore at(BucketAddress address, BucketEndpoint endpoint) {
        return new BucketStore(address, endpoint, BucketLimits.USUAL);
    }

    @Override
    public String address(String key) {
        return address.url(key);
    }

    /** Always one request, so at most 5 GB: a store that honours the condition there may ignore it on a write in parts. */
    @Override
    public boolean create(String key, Path file) throws IOException {
        Map<String, String> write = newWrite();
        try {
            upload(key, file, write, "*");
            return true;
        } catch (BucketException e) {
            if (e.status() != 412 && e.status() != 409) {
                throw e;
            }
            Optional<Description> holder = describe(key);
            if (holder.isPresent()) {
                return holder.get().isFrom(write);
            }
            if (e.status() == 412 && !e.repeated()) {
                return false;
            }
            // What was in the way is gone, and it may have been this write.
            throw e;
        }
    }

    @Override
    public void put(String key, Path file) throws IOException {
        if (Files.size(file) <= limits.partBytes()) {
            upload(key, file, Map.of(), null);
        } else {
            inParts(key, metadata -> multipart.upload(key, file, metadata));
        }
    }

    @Override
    public boolean copy(String from, String to) throws IOException {
        if (find(to).isPresent()) {
            return true;
        }
        try {
            client.send(
                    "copy",
                    from,
                    s3 -> s3.copyObject(request -> request.sourceBucket(address.bucket())
                            .sourceKey(address.fullKey(from))
                            .destinationBucket(address.bucket())
                            .destinationKey(address.fullKey(to))));
            return true;
        } catch (BucketException e) {
            // Stores differ in how they refuse a source that is gone, or too large for one request.
            Optional<Entry> source = e.isMissingKey() ? Optional.empty() : find(from);
            if (source.isEmpty()) {
                return false;
            }
            if (source.get().bytes() <= limits.partBytes()) {
                throw e;
            }
            inParts(to, metadata -> multipart.copy(from, to, source.get().bytes(), metadata));
            return true;
        }
    }

    @Override
    public InputStream open(String key) throws IOException {
        return new BucketDownload(client, address, key);
    }

    @Override
    public Optional<Entry> find(String key) throws IOException {
        return describe(key).map(Description::entry);
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        int start = address.below("").length();
        List<Entry> entries = new ArrayList<>();
        for (ListObjectsV2Response page : pages(folder, null)) {
            for (S3Object object : page.contents()) {
                // Consoles and Hadoop mark a folder with such an object.
                if (!object.key().endsWith("/")) {
                    entries.add(new Entry(object.key().substring(start), object.size(), object.lastModified()));
                }
            }
        }
        return entries;
    }

    @Override
    public List<String> folders(String folder) throws IOException {
        int start = address.below(folder).length();
        return pages(folder, "/").stream()
                .flatMap(page -> page.commonPrefixes().stream())
                .map(child -> child.prefix().substring(start, child.prefix().length() - 1))
                .distinct()
                .toList();
    }

    @Override
    public void delete(String key) throws IOException {
        try {
            client.send(
                    "delete",
                    key,
                    s3 -> s3.deleteObject(
                            request -> request.bucket(address.bucket()).key(address.fullKey(key))));
        } catch (BucketException e) {
            if (!e.isMissingKey()) {
                throw e;
            }
        }
    }

    /** Looks at most once an hour. A failure is only logged, since leftovers cost money and harm no reader. */
    @Override
    public void abortWritesBefore(Instant time) throws IOException {
        long dueNs = nextAbortNs.get();
        long nowNs = System.nanoTime();
        if (nowNs - dueNs >= 0 && nextAbortNs.compareAndSet(dueNs, nowNs + ABORT_INTERVAL.toNanos())) {
            try {
                multipart.abortBefore(time);
            } catch (BucketException e) {
                LOG.warn("{}", e.getMessage());
            }
        }
    }

    @Override
    public String toString() {
        return address.toString();
    }

    private static Map<String, String> newWrite() {
        return Map.of(WRITE_ID, UUID.randomUUID().toString());
    }

    private void upload(String key, Path file, Map<String, String> metadata, @Nullable String ifNoneMatch)
            throws IOException {
        long bytes = Files.size(file);
        try (FilePart all = new FilePart(file, 0, bytes)) {
            String md5 = all.md5();
            client.send(
                    "write",
                    key,
                    s3 -> s3.putObject(
                            request -> request.bucket(address.bucket())
                                    .key(address.fullKey(key))
                                    .ifNoneMatch(ifNoneMatch)
                                    .metadata(metadata)
                                    .contentMD5(md5)
                                    .overrideConfiguration(call -> call.apiCallTimeout(limits.patience(bytes))),
                            all.body()));
        }
    }

    private void inParts(String key, Write write) throws IOException {
        Map<String, String> metadata = newWrite();
        try {
            write.send(metadata);
        } catch (BucketException e) {
            // If the reply to the last step was lost, its repeat finds no such upload.
            if (e.status() / 100 != 4
                    || describe(key).filter(found -> found.isFrom(metadata)).isEmpty()) {
                throw e;
            }
        }
    }

    /** Asks for the first byte, since the answer to HEAD does not tell a missing key from a missing bucket. */
    private Optional<Description> describe(String key) throws IOException {
        try {
            GetObjectResponse found = client.send(
                    "read",
                    key,
                    s3 -> s3.getObjectAsBytes(request -> request.bucket(address.bucket())
                                    .key(address.fullKey(key))
                                    .range("bytes=0-0"))
                            .response());
            String range = found.contentRange();
            long bytes =
                    range == null ? found.contentLength() : Long.parseLong(range.substring(range.indexOf('/') + 1));
            return Optional.of(new Description(new Entry(key, bytes, found.lastModified()), found.metadata()));
        } catch (BucketException e) {
            if (e.isMissingKey()) {
                return Optional.empty();
            }
            if (e.status() == 416) {
                return describeEmpty(key);
            }
            throw e;
        }
    }

    private Optional<Description> describeEmpty(String key) throws IOException {
        try {
            HeadObjectResponse found = client.send(
                    "read",
                    key,
                    s3 -> s3.headObject(
                            request -> request.bucket(address.bucket()).key(address.fullKey(key))));
            return Optional.of(
                    new Description(new Entry(key, found.contentLength(), found.lastModified()), found.metadata()));
        } catch (BucketException e) {
            if (e.status() == 404) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private List<ListObjectsV2Response> pages(String folder, @Nullable String delimiter) throws IOException {
        ListObjectsV2Request.Builder request = ListObjectsV2Request.builder()
                .bucket(address.bucket())
                .prefix(address.below(folder))
                .delimiter(delimiter)
                .maxKeys(limits.pageKeys());
        List<ListObjectsV2Response> pages = new ArrayList<>();
        while (true) {
            ListObjectsV2Response page = client.send("list", folder, s3 -> s3.listObjectsV2(request.build()));
            pages.add(page);
            if (Boolean.FALSE.equals(page.isTruncated())) {
                return pages;
            }
            String next = page.nextContinuationToken();
            // Any web server's 200 would otherwise read as an empty archive.
            if (next == null || next.isEmpty()) {
                throw new BucketException("cannot list " + address(folder)
                        + ": the answer is no whole S3 listing. Check AWS_ENDPOINT_URL.");
            }
            request.continuationToken(next);
        }
    }
}
