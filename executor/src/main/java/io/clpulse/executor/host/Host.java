package io.clpulse.executor.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The machine that runs the tests. */
public final class Host {
    private Host() {}

    /** Null where the kernel does not say. Java's own way asks DNS, which can stall for seconds. */
    public static @Nullable String name() {
        try {
            return Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0);
        } catch (IOException e) {
            return null;
        }
    }
}
