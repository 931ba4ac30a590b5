package io.clpulse.storage.store;

import java.time.Duration;

/**
 * @param partBytes a larger file is sent in parts of this size, which S3 wants to be 5 MiB or more
 * @param pageKeys how many keys one request lists
 * @param silence after which an attempt is given up. A request gets four times this for all its attempts.
 * @param backoff the longest wait before the second attempt. It doubles with each, and is longer under throttling.
 */
record BucketLimits(long partBytes, int pageKeys, Duration silence, Duration backoff) {
    static final BucketLimits USUAL = new BucketLimits(32L << 20, 1000, Duration.ofSeconds(15), Duration.ofMillis(100));

    private static final long SLOWEST_BYTES_PER_SECOND = 128 << 10;

    /** How long a request that carries so many bytes may take. */
    Duration patience(long bytes) {
        return silence.multipliedBy(4).plusSeconds(bytes / SLOWEST_BYTES_PER_SECOND);
    }
}
