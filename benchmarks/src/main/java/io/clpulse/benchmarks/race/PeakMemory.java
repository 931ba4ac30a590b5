package io.clpulse.benchmarks.race;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A process's peak resident size, native libraries included. */
public final class PeakMemory {
    private PeakMemory() {}

    public static long bytes(ProcessHandle process) throws IOException {
        String peak = Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .findAny()
                .orElseThrow();
        return 1024 * Long.parseLong(peak.replaceAll("\\D", ""));
    }
}
