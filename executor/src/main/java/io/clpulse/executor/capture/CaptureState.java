package io.clpulse.executor.capture;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** The counters that all captured processes share: struct state in store.c. */
record CaptureState(long maxBytes, long maxLaunches, long keepFreeBytes, long processes, long stop) {
    private static final String FILE = "state";
    private static final int BYTES = 4096;

    static CaptureState read(Path folder) throws IOException {
        LongBuffer words = ByteBuffer.wrap(Files.readAllBytes(folder.resolve(FILE)))
                .order(ByteOrder.nativeOrder())
                .asLongBuffer();
        return new CaptureState(words.get(), words.get(), words.get(), words.get(), words.get());
    }

    void write(Path folder) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES).order(ByteOrder.nativeOrder());
        bytes.asLongBuffer().put(new long[] {maxBytes, maxLaunches, keepFreeBytes, processes, stop});
        Files.write(folder.resolve(FILE), bytes.array());
    }

    /** Words for enum stop in store.h. */
    Optional<String> whyStopped() {
        return Optional.ofNullable(
                switch ((int) stop) {
                    case 0 -> null;
                    case 1 -> String.format(Locale.ROOT, "it reached its limit of %,d bytes", maxBytes);
                    case 2 -> String.format(Locale.ROOT, "it reached its limit of %,d launches", maxLaunches);
                    case 3 -> "the disk is nearly full, or cannot be written";
                    case 4 -> "its journal reached 64 MiB";
                    case 5 -> "it had read 64 GiB of the device's memory";
                    default -> "the program ran short of memory, or made too many objects";
                });
    }
}
