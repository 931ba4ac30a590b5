package io.clpulse.cli.faults;

import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.store.BucketEndpoint;
import io.clpulse.storage.store.FileCache;
import io.clpulse.storage.store.S3Server;
import io.clpulse.storage.store.StoreProxy;
import io.clpulse.storage.store.TestBucket;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A new bucket for the cluster's archive. Each server reaches it through a proxy of its own. */
final class LabBucket implements AutoCloseable {
    private static final String PREFIX = "lab";
    private static final Pattern FOR_OUTSIDERS = Pattern.compile("views\\.sql|[a-z]\\w*/[^/]+/[^/]+\\.parquet");

    private final TestBucket bucket;
    private final S3Client outsider;
    private final Map<Integer, StoreProxy> proxies = new HashMap<>();

    private LabBucket(BucketEndpoint endpoint) {
        bucket = TestBucket.createAt(endpoint);
        outsider = bucket.plainClient();
    }

    /** @param store {@code folder}, {@code bucket} for the tests' own server, or the URL of another */
    static Optional<LabBucket> on(String store) {
        return switch (store) {
            case "folder" -> Optional.empty();
            case "bucket" -> Optional.of(new LabBucket(S3Server.endpoint()));
            default ->
                Optional.of(new LabBucket(new BucketEndpoint(
                        URI.create(store),
                        System.getenv("AWS_ACCESS_KEY_ID"),
                        System.getenv("AWS_SECRET_ACCESS_KEY"))));
        };
    }

    String url() {
        return bucket.url(PREFIX);
    }

    /** Past every proxy. */
    ArchiveSite site(Path cache) {
        return ArchiveSite.of(bucket.store(PREFIX), new FileCache(cache, 1L << 30, Clock.systemUTC()));
    }

    Server serve(Path folder, String name, List<?> options) throws IOException {
        StoreProxy proxy = new StoreProxy(bucket.endpoint());
        Server server = Server.start(folder, name, options, bucket.behind(proxy).environment());
        proxies.put(server.port(), proxy);
        return server;
    }

    StoreProxy proxyOf(Server server) {
        return proxies.get(server.port());
    }

    /** Makes a folder hold what the Hive folders list, with the SDK alone. It keeps the files that it has. */
    Path downloadTo(Path copy) throws IOException {
        Set<Path> listed = new HashSet<>();
        for (S3Object object : outsider.listObjectsV2Paginator(
                        list -> list.bucket(bucket.name()).prefix(PREFIX + '/'))
                .contents()) {
            String key = object.key().substring(PREFIX.length() + 1);
            Path file = copy.resolve(key);
            if (FOR_OUTSIDERS.matcher(key).matches() && listed.add(file) && Files.notExists(file)) {
                Files.createDirectories(file.getParent());
                try {
                    outsider.getObject(get -> get.bucket(bucket.name()).key(object.key()), file);
                } catch (NoSuchKeyException compactedAway) {
                    listed.remove(file);
                }
            }
        }
        try (Stream<Path> files = Files.walk(copy)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!listed.contains(file)) {
                    Files.delete(file);
                }
            }
        }
        return copy;
    }

    @Override
    public void close() throws IOException {
        for (StoreProxy proxy : proxies.values()) {
            proxy.close();
        }
        outsider.close();
    }
}
