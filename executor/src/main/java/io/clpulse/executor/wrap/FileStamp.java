package io.clpulse.executor.wrap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Tells whether a file has been written since a moment, without touching it or trusting its date. */
record FileStamp(Path file, Map<String, Object> attributes) {
    private static final Duration FINE_TICK = Duration.ofMillis(20);
    private static final Duration COARSE_TICK = Duration.ofMillis(1020);

    /** Waits out the file system's tick after a write just now, within which another would not show. */
    static FileStamp of(Path file) {
        Map<String, Object> attributes = read(file);
        if (attributes.get("ctime") instanceof FileTime changed) {
            Duration tick = changed.to(TimeUnit.MICROSECONDS) % 1_000_000 == 0 ? COARSE_TICK : FINE_TICK;
            Duration age = Duration.between(changed.toInstant(), Instant.now()).abs();
            if (age.compareTo(tick) < 0) {
                LockSupport.parkNanos(tick.minus(age).toNanos());
            }
        }
        return new FileStamp(file, attributes);
    }

    boolean isFresh() {
        Map<String, Object> now = read(file);
        return !now.isEmpty() && !now.equals(attributes);
    }

    private static Map<String, Object> read(Path file) {
        try {
            return Files.readAttributes(file, "unix:ctime,ino,size");
        } catch (IOException e) {
            return Map.of();
        }
    }
}
