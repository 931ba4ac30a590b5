package io.clpulse.benchmarks.explain;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A miscompilation that makes a command fail through one kernel. */
record Fault(String command, String kernel, String text, String replacement) {
    static List<Fault> readAll(Path table) throws IOException {
        return Files.readAllLines(table).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split("\t", -1))
                .map(fields -> new Fault(fields[0], fields[1], fields[2], fields[3]))
                .toList();
    }

    /** The variables that make the driver a bad one. */
    Map<String, String> driver(Path layer) {
        return Map.of("OPENCL_LAYERS", layer.toString(), "FAULT_REPLACE", text, "FAULT_WITH", replacement);
    }
}
