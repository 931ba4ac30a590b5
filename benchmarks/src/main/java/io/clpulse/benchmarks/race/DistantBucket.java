package io.clpulse.benchmarks.race;

import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.store.FileCache;
import io.clpulse.storage.store.S3Server;
import io.clpulse.storage.store.StoreProxy;
import io.clpulse.storage.store.TestBucket;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;

/** A new bucket on the tests' S3 server on loopback, behind a proxy that adds a network's delay to each request. */
public final class DistantBucket implements AutoCloseable {
    public static final Duration DELAY = Duration.ofMillis(20);
    private static final String PREFIX = "archive";

    private final TestBucket near = S3Server.newBucket();
    private final StoreProxy proxy = new StoreProxy(near.endpoint());

    public DistantBucket() throws IOException {
        proxy.delay(DELAY);
    }

    public String url() {
        return near.url(PREFIX);
    }

    /** The variables that lead a process to it, through the proxy. */
    public Map<String, String> environment() {
        return near.behind(proxy).environment();
    }

    /** The archive without the delay, to fill it and to check it. */
    public ArchiveSite site(Path cache) {
        return ArchiveSite.of(near.store(PREFIX), new FileCache(cache, Long.MAX_VALUE, Clock.systemUTC()));
    }

    /** The number of requests since the last call. */
    public int takeRequests() {
        return proxy.takeRequests().size();
    }

    @Override
    public void close() throws IOException {
        proxy.close();
    }
}
