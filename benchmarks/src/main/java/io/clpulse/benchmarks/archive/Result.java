package io.clpulse.benchmarks.archive;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;

/** What a trial hands back to the benchmark. */
record Result(double eventsPerSecond, double cpuNsPerEvent, double peakMegabytes) {
    private static final String FILE = "result.json";

    static Result load(Path folder) throws IOException {
        return new ObjectMapper().readValue(folder.resolve(FILE).toFile(), Result.class);
    }

    void save(Path folder) throws IOException {
        new ObjectMapper().writeValue(folder.resolve(FILE).toFile(), this);
    }
}
